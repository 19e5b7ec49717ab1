"""Plays the games of one deal, inside a worker."""

import math
import random
from collections.abc import Sequence
from random import Random

from president.arena.plan import DealResult, FaultReport, Game, Job, Plan, Replay, Score
from president.arena.seatings import seatings, table_names
from president.arena.transcript import Transcript
from president.botkit.calls import BotRunner
from president.botkit.driver import Driver
from president.botkit.faults import STRIKES_TO_RETIRE, Fault
from president.events import Event, MatchEvent, MatchOver, MatchStart
from president.match import Deal, Match
from president.round import Round


def take_plan(runner: BotRunner, plan: Plan) -> None:
    """A worker's first call, so it imports this module before a bot's neighbours can interfere."""
    runner.plan = plan


def play_deal(runner: BotRunner, job: Job) -> DealResult:
    return _DealPlayer(runner, runner.plan, job).play()


class _DealPlayer:
    """The state of the game in progress is set by `_play_game`."""

    def __init__(self, runner: BotRunner, plan: Plan, job: Job) -> None:
        bots = range(len(plan.bots))
        self._plan = plan
        self._loaded, self._stopwatch = runner.bots, runner.stopwatch
        self._job = job
        self._strikes = list(job.strikes)
        self._calls = [0 for _ in bots]
        self._allowances = [plan.allowance(bot) for bot in bots]
        self._seconds = plan.move_time if plan.move_time < math.inf else None
        self._scores = [Score() for _ in bots]
        self._games: list[Game] = []
        self._first_deal: Deal | None = None
        self._transcript = Transcript(plan) if plan.replay else None

    def play(self) -> DealResult:
        plan = self._plan
        only = plan.replay and plan.replay.game
        for game, seated in enumerate(seatings(plan, self._job.deal), 1):
            if not only or game == only:
                self._play_game(game, seated)
        # A bot that does not play the same way twice may never reach the call that killed it.
        for (bot, _), fault in self._job.forced.items():
            self._charge(bot, fault)
        return DealResult(self._scores, self._games)

    def _play_game(self, game: int, seated: list[int]) -> None:
        plan, deal = self._plan, self._job.deal
        self._game, self._seated, self._strikes_at_start = game, seated, tuple(self._strikes)
        if self._transcript:
            self._transcript.game(deal, game, seated)
        # The baseline's games have the same draws as those that they repeat.
        luck = self._luck = plan.rng("bots", deal, (game - 1) % len(plan.lineup) + 1)
        random.seed(luck.getrandbits(64))
        self._drivers: list[Driver] = []
        for seat, (bot, seed) in enumerate([(bot, luck.getrandbits(64)) for bot in seated]):
            # A generator is slow to make, and only a built-in bot has a use for it.
            rng = luck if plan.bots[bot].file else Random(seed)
            self._drivers.append(driver := Driver(self._loaded[bot], rng, seated[:seat].count(bot)))
            if self._begin(bot, starting=True):
                self._end(bot, driver.start(), starting=True)
        match = Match(plan.rules, plan.seats, plan.rounds)
        for seat, driver in enumerate(self._drivers):
            if MatchStart in driver.hooks:
                names = table_names(plan, seated)
                self._notify(seat, MatchStart(seat, match.rules, names, plan.rounds))
        if plan.rounds == 1:
            # Later deals start at the Pigeon, but a first one is the same in every game.
            self._first_deal = self._first_deal or match.shuffle(plan.rng("cards", deal))
            self._play_round(match, match.start_round(self._first_deal))
        else:
            shuffler = plan.rng("cards", deal)
            while not match.over:
                self._play_round(match, match.start_round(match.shuffle(shuffler)))
        for seat, bot in enumerate(seated):
            self._scores[bot].points += match.scores[seat]
            for result in match.results:
                self._scores[bot].roles[result.roles[seat]] += 1
            if MatchOver in self._drivers[seat].hooks:
                self._notify(seat, MatchOver(match.scores))
        if plan.keeps != "totals":
            records = match.records if plan.keeps == "moves" else []
            strikes = self._strikes_to_replay()
            self._games.append(Game(deal, game, seated, match.scores, strikes, records))

    def _play_round(self, match: Match, round: Round) -> None:
        position = round.position
        has_offers = round.rules.square == "anytime"
        has_audience = self._transcript or any(driver.hooks for driver in self._drivers)
        told = 0
        while True:
            if has_audience:
                self._tell(round, told)
                told = len(round.log)
            if position.over:
                return
            for seat in position.offers() if has_offers else ():
                if cards := self._ask(round, seat):
                    break
            else:
                seat = position.turn
                cards = self._ask(round, seat)
            match.play(seat, cards, by_bot=self._played_for)

    def _ask(self, round: Round, seat: int) -> Sequence[str]:
        bot = self._seated[seat]
        driver, score = self._drivers[seat], self._scores[bot]
        view = round.view(seat, self._seconds)
        self._played_for = False
        if self._begin(bot):
            cards, fault = driver.decide(view, lambda: round.view(seat))
            score.moves += 1
            if self._end(bot, fault) and driver.play is not None:
                return cards
        else:
            score.unasked += 1
        score.played_for += 1
        self._played_for = True
        return round.legal(seat)[0]

    def _tell(self, round: Round, since: int) -> None:
        if self._transcript:
            self._transcript.events(round, since)
        for seat, driver in enumerate(self._drivers):
            for event in round.history(seat, since) if driver.hooks else ():
                if type(event) in driver.hooks:
                    self._notify(seat, event)

    def _notify(self, seat: int, event: Event | MatchEvent) -> None:
        if self._begin(bot := self._seated[seat]):
            self._end(bot, self._drivers[seat].notify(event))

    def _begin(self, bot: int, starting: bool = False) -> bool:
        """Whether the bot is to be called. If so, its time is running."""
        if self._strikes[bot] >= STRIKES_TO_RETIRE:
            return False
        call = self._calls[bot] = self._calls[bot] + 1
        if self._job.forced and (fault := self._job.forced.pop((bot, call), None)):
            self._charge(bot, fault)
            return False
        if scope := self._loaded[bot].scope:
            scope.enter()
        allowance = self._plan.start_time if starting else self._allowances[bot]
        self._stopwatch.start(allowance, starting, bot, call)
        return True

    def _end(self, bot: int, fault: Fault | None, starting: bool = False) -> bool:
        """Whether the call went well."""
        fault = self._stopwatch.stop(fault)
        if not starting:
            score, seconds = self._scores[bot], self._stopwatch.seconds
            score.seconds += seconds
            if seconds > score.slowest:
                score.slowest = seconds
        if fault:
            self._charge(bot, fault)
        return fault is None

    def _strikes_to_replay(self) -> tuple[int, ...]:
        """Strikes change a game only through a retirement, so most replays need none."""
        return self._strikes_at_start if max(self._strikes) >= STRIKES_TO_RETIRE else ()

    def _charge(self, bot: int, fault: Fault) -> None:
        score = self._scores[bot]
        score.faults[fault.kind] += 1
        if (fault.kind, fault.origin) not in score.reports:
            deal, game = self._job.deal, self._game
            command = self._plan.replay_command(Replay(deal, game, self._strikes_to_replay()))
            report = FaultReport(fault.kind, fault.message, fault.traceback, deal, game, command)
            score.reports[fault.kind, fault.origin] = report
        if fault.is_strike:
            score.strikes += 1
            self._strikes[bot] += 1
            # A call left out drew nothing, and the next one would draw the same fatal numbers.
            random.seed(self._luck.getrandbits(64))
        if self._transcript:
            self._transcript.fault(bot, fault, retired=self._strikes[bot] >= STRIKES_TO_RETIRE)
