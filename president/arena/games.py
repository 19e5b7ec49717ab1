"""Plays one game of a deal, and keeps its bots' accounts."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from threading import Event

from president.arena.plan import DealResult, FaultReport, GameResult, Plan, Replay, Score
from president.arena.players import BuiltInPlayer, UsersPlayer
from president.arena.seatings import table_names
from president.arena.transcript import Transcript
from president.botkit.calls import Notify
from president.botkit.child import Stopped
from president.botkit.faults import Fault
from president.botkit.hosted_bot import HostedBot
from president.botkit.restarts import RestartingBot
from president.events import MatchOver, MatchStart
from president.match import Deal, Match
from president.round import Round


class DealInPlay:
    """What the games of one deal share. Games that have no bot in common may run at once.

    `check_machine(bot, failure, is_grave)` raises `NoRoom` if a fault is not the bot's own.
    """

    def __init__(
        self,
        plan: Plan,
        number: int,
        strikes: Sequence[int],
        hosted: Sequence[Sequence[HostedBot]],
        check_machine: Callable[[int, str, bool], None],
        stopping: Event,
        after_round: Callable[[], None] | None = None,
    ) -> None:
        self.plan, self.number, self.hosted = plan, number, hosted
        self.check_machine, self.stopping = check_machine, stopping
        self.after_round = after_round
        self.scores = [Score(earlier_strikes=count) for count in strikes]
        self.games: list[GameResult] = []

    @cached_property
    def only_deal(self) -> Deal:
        """The cards of every game, when a game is one round."""
        plan = self.plan
        return Match(plan.rules, plan.seats).shuffle(plan.rng("cards", self.number))

    def result(self) -> DealResult:
        return DealResult(self.scores, sorted(self.games, key=lambda game: game.number))


class GamePlayer:
    """One game. `seated` has its bots by seat."""

    def __init__(self, deal: DealInPlay, number: int, seated: list[int]) -> None:
        self.seated = seated
        self._deal, self._plan, self._number = deal, deal.plan, number
        self._transcript = Transcript(deal.plan) if deal.plan.replay else None

    def play(self) -> None:
        plan, deal, seated = self._plan, self._deal, self.seated
        self._strikes_at_start = {bot: deal.scores[bot].strikes_in_all for bot in seated}
        if self._transcript:
            self._transcript.game(deal.number, self._number, seated)
        players = list(map(self._seat, range(plan.seats), plan.seeds(deal.number, self._number)))
        users = {seat: p.bot for seat, p in enumerate(players) if isinstance(p, UsersPlayer)}
        listeners = {seat: bot for seat, bot in users.items() if bot.hooked}
        match, earned = Match(plan.rules, plan.seats, plan.rounds), [0] * plan.seats
        for seat, listener in listeners.items():
            listener.tell(
                Notify(MatchStart(seat, match.rules, table_names(plan, seated), plan.rounds))
            )
        # Later deals start at the Pigeon, but a first one is the same in every game.
        shuffler = plan.rng("cards", deal.number) if plan.rounds > 1 else None
        while not match.over:
            if deal.stopping.is_set():
                raise Stopped
            round = match.start_round(match.shuffle(shuffler) if shuffler else deal.only_deal)
            for user in users.values():
                user.begin_round()
            played_for = self._play_round(match, round, players, listeners)
            for seat, bot in enumerate(seated):
                deal.scores[bot].roles[match.results[-1].roles[seat]] += 1
                if seat in played_for and plan.mode == "tournament":
                    self._forfeit(seat)
                else:
                    earned[seat] += round.position.points(seat)
            if deal.after_round:
                deal.after_round()
        for listener in listeners.values():
            listener.tell(Notify(MatchOver(match.scores)))
        for bot, points in zip(seated, earned, strict=True):
            deal.scores[bot].points += points
        if plan.keeps != "totals":
            records = match.records if plan.keeps == "moves" else []
            strikes = self._strikes_to_replay()
            deal.games.append(
                GameResult(
                    deal.number, self._number, seated, earned, match.scores, strikes, records
                )
            )

    def _seat(self, seat: int, seed: int) -> BuiltInPlayer | UsersPlayer:
        bot = self.seated[seat]
        score, charge = self._deal.scores[bot], partial(self._charge, bot)
        if copies := self._deal.hosted[bot]:
            hosted = copies[self.seated[:seat].count(bot)]
            return UsersPlayer(hosted, self._plan, seed, score, charge)
        return BuiltInPlayer(self._plan.bots[bot].text, seed, score, charge)

    def _play_round(
        self,
        match: Match,
        round: Round,
        players: Sequence[BuiltInPlayer | UsersPlayer],
        listeners: dict[int, RestartingBot],
    ) -> set[int]:
        """Play the round to its end. Gives the seats that had to be played for."""
        position, transcript = round.position, self._transcript
        seconds = self._plan.move_time if self._plan.move_time < math.inf else None
        has_offers = round.rules.square == "anytime"
        played_for: set[int] = set()
        told = 0
        while True:
            if transcript:
                transcript.events(round, told)
            for seat, listener in listeners.items():
                listener.keep(map(Notify, round.history(seat, told)))
                # In a replay, what a hook prints stays beside its event.
                if transcript or position.over:
                    listener.catch_up()
            told = len(round.log)
            if position.over:
                return played_for
            asked = (*position.offers(), position.turn) if has_offers else (position.turn,)
            for seat in asked:
                chosen = cards = players[seat].choose(round.view(seat, seconds))
                if cards is None:
                    cards = round.legal(seat)[0]
                    played_for.add(seat)
                    self._deal.scores[self.seated[seat]].played_for += 1
                if cards:
                    break
            assert cards is not None
            match.play(seat, cards, by_bot=chosen is None)

    def _forfeit(self, seat: int) -> None:
        self._deal.scores[self.seated[seat]].forfeited += 1
        if self._transcript:
            self._transcript.forfeit(seat)

    def _strikes_to_replay(self) -> tuple[int, ...]:
        """Each bot's strikes for a replay: none, unless they led to a retirement."""
        scores = self._deal.scores
        if all(scores[bot].strikes_in_all < self._plan.strikes_to_retire for bot in self.seated):
            return ()
        return tuple(self._strikes_at_start.get(bot, 0) for bot in range(len(scores)))

    def _charge(self, bot: int, fault: Fault) -> None:
        deal, score = self._deal, self._deal.scores[bot]
        deal.check_machine(bot, str(fault), fault.is_grave)
        score.faults[fault.kind] += 1
        if fault.is_strike:
            score.strikes += 1
        if (fault.kind, fault.origin) not in score.reports:
            replay = Replay(deal.number, self._number, self._strikes_to_replay())
            score.reports[fault.kind, fault.origin] = FaultReport(
                fault.kind,
                fault.message,
                fault.traceback,
                deal.number,
                self._number,
                self._plan.replay_command(replay),
            )
        if self._transcript:
            retired = score.strikes_in_all >= self._plan.strikes_to_retire
            self._transcript.fault(bot, fault, retired)
