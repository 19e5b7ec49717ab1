"""A tournament's course: a trial for each entrant, then the deals among those who can play.

An entrant that fails later is left out too, and the deals start again. So the others get exactly
the results that they would have got had it never entered.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from subprocess import DEVNULL
from typing import NamedTuple

from msgspec import Struct, structs

from president.arena.deal_log import DealLog, Details
from president.arena.entrants import find_entrants
from president.arena.plan import Plan
from president.arena.referee import Referee
from president.arena.report import BotResult, standing
from president.arena.runner import Runner, out_of_means
from president.arena.statistics import Tally
from president.botkit.child import NoRoom, Stopped
from president.botkit.faults import STRIKES, printable
from president.botkit.loading import BotLoadError, BotSpec, labels_of, parse_spec
from president.system.spreading import usable_cores

_MOST_PLAYED_FOR = 0.5
# A few deals can put a share well past its true value.
_EARLY_DEALS, _MOST_PLAYED_FOR_EARLY = 20, 0.75
_HEED_CTRL_C_EVERY = 0.1


class LeftOut(Struct):
    """An entrant that cannot be ranked, and how it did until then, if it played."""

    name: str
    reason: str
    result: BotResult | None = None


class _Entry(NamedTuple):
    """An entrant that may play, and whether its trial changed its folder."""

    label: str
    spec: BotSpec
    writes: bool = False


class Tournament:
    """One tournament. `settings` is a plan that lacks only its bots."""

    def __init__(self, settings: Plan, details: Details, runner: Runner) -> None:
        self.left_out: list[LeftOut] = []
        self._settings, self._details, self._runner = settings, details, runner

    def play(
        self, names: Sequence[str], after_deal: Callable[[Tally], object]
    ) -> tuple[Tally, DealLog]:
        """The results of those who are not `left_out`."""

        def is_spoilt(tally: Tally) -> bool:
            if self._failures(tally):
                return True
            after_deal(tally)
            return False

        entries = self._pass_trials(names)
        while True:
            plan = self._plan_of(entries)
            log = DealLog(plan, self._details)
            if not entries or self._runner.stopping.is_set():
                return Tally(plan), log
            try:
                tally = self._runner.play(log, is_spoilt)
            except BotLoadError as error:
                failures = {error.bot: LeftOut(plan.label(error.bot), str(error))}
            else:
                if not (failures := self._failures(tally)):
                    return tally, log
            log.delete_saved()
            for failure in failures.values():
                self._announce(failure, ", and the deals start again")
            self.left_out += failures.values()
            entries = [entry for bot, entry in enumerate(entries) if bot not in failures]

    def _plan_of(self, entries: Sequence[_Entry]) -> Plan:
        return structs.replace(
            self._settings,
            bots=tuple(entry.spec for entry in entries),
            labels=tuple(entry.label for entry in entries),
            # Shared among workers, a learner would see only some deals: fewer on a better laptop.
            in_order=any(entry.writes for entry in entries),
        )

    def _pass_trials(self, names: Sequence[str]) -> list[_Entry]:
        self._runner.console.say("Trying each entrant on one deal...")
        named = list(zip(labels_of(names), find_entrants(names, self._details.save), strict=True))
        entries = []
        with (
            self._runner.console.bar("Entrants", len(named)) as advance,
            ThreadPoolExecutor(min(self._runner.workers, usable_cores())) as pool,
        ):
            trials = [pool.submit(self._try, *each) for each in named]
            waiting = set(trials)
            while waiting:
                done, waiting = wait(waiting, _HEED_CTRL_C_EVERY)
                for _ in done:
                    advance()
        for (label, spec), trial in zip(named, trials, strict=True):
            outcome = trial.result()
            if isinstance(outcome, NoRoom):  # it may fit now that it is alone
                outcome = self._try(label, spec)
            if isinstance(outcome, LeftOut):
                self.left_out.append(outcome)
            elif isinstance(outcome, NoRoom):
                assert isinstance(spec, BotSpec)
                self._runner.fail(out_of_means(outcome))
                entries.append(_Entry(label, spec))
            else:
                entries.append(outcome)
        return entries

    def _try(self, label: str, spec: BotSpec | BotLoadError) -> _Entry | LeftOut | NoRoom:
        if isinstance(spec, BotLoadError):
            outcome: _Entry | LeftOut = LeftOut(label, str(spec))
        else:
            try:
                outcome = self._play_trial(_Entry(label, spec))
            except BotLoadError as error:
                outcome = LeftOut(label, str(error))
            except NoRoom as error:
                return error
            except Stopped:
                return _Entry(label, spec)
        if isinstance(outcome, LeftOut):
            self._announce(outcome)
        return outcome

    def _play_trial(self, entry: _Entry) -> _Entry | LeftOut:
        """One deal against `lowest`, which spares the others a new start if it cannot play."""
        if not entry.spec.file or self._runner.stopping.is_set():
            return entry
        opponents = [_Entry("lowest", parse_spec("lowest"))] * (self._settings.seats - 1)
        plan = structs.replace(self._plan_of([entry, *opponents]), deals=1, keeps="totals")
        tally = Tally(plan)
        with Referee(plan, DEVNULL, self._runner.stopping) as referee:
            referee.load()
            tally.add(referee.play(1, (0,) * len(plan.bots)).scores)
            writes = referee.end_and_look_for_files()
        return self._failures(tally).get(0) or entry._replace(writes=writes)

    def _announce(self, failure: LeftOut, consequence: str = "") -> None:
        self._runner.console.say(printable(f"{failure.name} is left out{consequence}."))

    def _failures(self, tally: Tally) -> dict[int, LeftOut]:
        is_early = tally.deals < min(_EARLY_DEALS, self._settings.deals)
        most = _MOST_PLAYED_FOR_EARLY if is_early else _MOST_PLAYED_FOR
        failures = {}
        for bot in range(len(tally.plan.bots)):
            if deal := tally.retired_at[bot]:
                strikes = tally.plan.strikes_to_retire
                reason = f"It was retired in deal {deal}, after {strikes} {STRIKES}."
            elif (share := tally.played_for(bot)) > most:
                reason = f"By deal {tally.deals}, it had {share:.0%} of its moves played for it."
            else:
                continue
            failures[bot] = LeftOut(tally.plan.label(bot), reason, standing(tally, bot))
        return failures
