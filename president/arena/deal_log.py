"""The games one by one: each deal's results, a bot's costliest deals, and games as kept matches."""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from msgspec import Struct

from president.arena.plan import GameResult, Plan, Replay
from president.arena.saved_games import SavedGames
from president.arena.seatings import table_names
from president.system.command_line import shell_command


class Details(Struct, frozen=True):
    """What was asked for beyond the totals. `save` is a folder."""

    worst: int = 0
    per_deal: bool = False
    save: Path | None = None


class GameRow(Struct):
    """One game: by seat, who played, and their points a round."""

    game: int
    bots: list[int]
    points: list[float]


class DealRow(Struct):
    """One deal's games."""

    deal: int
    games: list[GameRow]


class CostlyDeal(Struct):
    """A bot's points a round in a deal and its worst game, and others' with the same cards."""

    deal: int
    points: float
    others: float
    game: int
    seat: int
    game_points: float
    game_others: float
    command: str
    file: str | None = None
    review: str | None = None


class DealLog:
    """Keeps what `details` asks for, as the deals come."""

    def __init__(self, plan: Plan, details: Details) -> None:
        self.plan, self.details = plan, details
        self.saved: list[Path] = []
        self._files = SavedGames(plan, details.save) if details.save else None
        self._deals: list[DealRow] = []
        own = [bot for bot, spec in enumerate(plan.bots) if spec.file]
        studied = own if own and plan.mode != "baseline" else [0]
        self._worst: dict[int, list[tuple[CostlyDeal, GameResult]]] = {}
        if details.worst:
            self._worst = {bot: [] for bot in studied}

    def add(self, games: list[GameResult]) -> None:
        details, rounds = self.details, self.plan.rounds
        if details.per_deal:
            rows = [GameRow(g.number, g.seated, [s / rounds for s in g.scores]) for g in games]
            self._deals.append(DealRow(games[0].deal, rows))
        for bot, worst in self._worst.items():
            if found := self._cost(bot, games):
                worst.append(found)
                worst.sort(key=lambda entry: round(entry[0].points - entry[0].others, 9))
                del worst[details.worst :]
        if self._files and not details.worst:
            for game in games:
                self.saved.append(self._files.save(game, own_seat(self.plan, game)))

    def per_deal(self, order: Iterable[int]) -> list[DealRow] | None:
        """Every deal's games, with each bot numbered by its place in `order`."""
        if not self.details.per_deal:
            return None
        place = {bot: index for index, bot in enumerate(order)}
        return [
            DealRow(
                row.deal, [GameRow(g.game, [place[b] for b in g.bots], g.points) for g in row.games]
            )
            for row in self._deals
        ]

    @property
    def has_costly_deals(self) -> bool:
        return any(self._worst.values())

    def worst_deals(self, bot: int) -> list[CostlyDeal]:
        """The bot's costliest deals, worst first."""
        for costly, game in self._worst.get(bot, ()):
            costly.command = self.plan.replay_command(Replay(game.deal, game.number, game.strikes))
        return [costly for costly, _ in self._worst.get(bot, ())]

    def save_worst(self) -> None:
        """Save the worst game of each costly deal, if games are to be saved."""
        if not self._files:
            return
        for worst in self._worst.values():
            for costly, game in worst:
                path = self._files.save(game, costly.seat)
                costly.file, costly.review = str(path), self.review_command(path, game, costly.seat)

    def review_command(self, path: Path, game: GameResult, seat: int) -> str:
        file, name = str(path), table_names(self.plan, game.seated)[seat]
        return shell_command(["replay", f"./{file}" if file[0] == "-" else file, "--review", name])

    def delete_saved(self) -> None:
        if self._files:
            self._files.delete_all()

    def _cost(self, bot: int, games: list[GameResult]) -> tuple[CostlyDeal, GameResult] | None:
        plan = self.plan
        rivals = {len(plan.bots) - 1} if plan.mode == "baseline" else {*plan.lineup} - {bot}
        if not rivals:
            return None
        seats = range(plan.seats)
        others = [fmean([g.scores[s] for g in games if g.seated[s] in rivals]) for s in seats]
        held = [(game, seat) for game in games for seat in seats if game.seated[seat] == bot]
        points = fmean([game.scores[seat] for game, seat in held])
        if points > fmean(others) - 1e-9:
            return None
        game, seat = min(held, key=lambda hand: hand[0].scores[hand[1]] - others[hand[1]])
        costly = CostlyDeal(
            deal=game.deal,
            points=points / plan.rounds,
            others=fmean(others) / plan.rounds,
            game=game.number,
            seat=seat,
            game_points=game.scores[seat] / plan.rounds,
            game_others=others[seat] / plan.rounds,
            command="",
        )
        return costly, game


def own_seat(plan: Plan, game: GameResult) -> int:
    """The seat of the first bot named that is not built in, or else of the first."""
    return game.seated.index(min(game.seated, key=lambda bot: (not plan.bots[bot].file, bot)))
