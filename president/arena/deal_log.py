"""The games one by one: each deal's results, a bot's costliest deals, and games as kept matches."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from statistics import fmean

from msgspec import Struct

from president.arena.plan import ArenaError, Game, Plan, Replay
from president.arena.seatings import table_names
from president.command_line import shell_command
from president.kept_file import write_record
from president.record import MatchRecord, with_fixed_company


class Details(Struct, frozen=True):
    """What was asked for beyond the totals. `save` is a folder."""

    worst: int = 0
    per_deal: bool = False
    save: Path | None = None


class GameRow(Struct):
    """By seat: who played, and their points a round."""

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
        self._deals: list[DealRow] = []
        own = [bot for bot, spec in enumerate(plan.bots) if spec.file]
        studied = own if own and plan.mode != "baseline" else [0]
        self._worst: dict[int, list[tuple[CostlyDeal, Game]]] = {
            bot: [] for bot in (studied if details.worst else ())
        }

    def add(self, games: list[Game]) -> None:
        details, rounds = self.details, self.plan.rounds
        if details.per_deal:
            rows = [GameRow(g.number, g.seated, [s / rounds for s in g.scores]) for g in games]
            self._deals.append(DealRow(games[0].deal, rows))
        for bot, worst in self._worst.items():
            if found := self._cost(bot, games):
                worst.append(found)
                worst.sort(key=lambda entry: round(entry[0].points - entry[0].others, 9))
                del worst[details.worst :]
        for game in games if details.save and not details.worst else ():
            self._save(game)

    def per_deal(self, order: Iterable[int]) -> list[DealRow] | None:
        """With each bot numbered by its place in `order`."""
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
        """Costliest first. Their worst games are saved now, if any are to be."""
        for costly, game in self._worst.get(bot, ()):
            costly.command = self.plan.replay_command(Replay(game.deal, game.number, game.strikes))
            if self.details.save:
                costly.file = str(self._save(game))
                costly.review = self.review_command(game, costly.seat)
        return [costly for costly, _ in self._worst.get(bot, ())]

    def review_command(self, game: Game, seat: int) -> str:
        path, name = str(self._path(game)), table_names(self.plan, game.seated)[seat]
        return shell_command(["replay", f"./{path}" if path[0] == "-" else path, "--review", name])

    def delete_saved(self) -> None:
        for path in self.saved:
            with suppress(OSError):
                path.unlink()

    def _cost(self, bot: int, games: list[Game]) -> tuple[CostlyDeal, Game] | None:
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

    def _path(self, game: Game) -> Path:
        assert self.details.save
        return self.details.save / f"seed{self.plan.seed}-deal{game.deal}-game{game.number}.txt"

    def _save(self, game: Game) -> Path:
        plan, path = self.plan, self._path(game)
        rounds = with_fixed_company(plan.rules, table_names(plan, game.seated), game.records)
        record = MatchRecord(plan.command_name, time.strftime("%Y-%m-%d %H:%M"), rounds)
        try:
            path.write_bytes(write_record(record).encode())
        except OSError as error:
            raise cannot_save(path, error) from None
        self.saved.append(path)
        return path


def cannot_save(path: Path, error: OSError) -> ArenaError:
    return ArenaError(f"{path} cannot be written ({error.strerror}): choose another place.")
