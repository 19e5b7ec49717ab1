"""A tournament's course: a trial for each entrant, then the deals among those who can play.

An entrant that fails later is left out too, and the deals start again. So the others get exactly
the results that they would have got had it never entered.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from subprocess import DEVNULL

from msgspec import Struct, structs

from president.arena.deal_log import DealLog, Details
from president.arena.machine import usable_cores
from president.arena.plan import Plan
from president.arena.referee import Referee
from president.arena.report import BotResult, standing
from president.arena.runner import Runner, out_of_means
from president.arena.statistics import Tally
from president.botkit.child import NoRoom, Stopped
from president.botkit.faults import STRIKES, printable
from president.botkit.loading import BotLoadError, BotSpec, parse_spec

_MOST_PLAYED_FOR = 0.5
# A few deals can put a share well past its true value.
_EARLY_DEALS, _MOST_PLAYED_FOR_EARLY = 20, 0.75
_HEED_CTRL_C_EVERY = 0.1


class LeftOut(Struct):
    """An entrant that cannot be ranked, and how it did until then, if it played."""

    name: str
    reason: str
    result: BotResult | None = None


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

        entrants = self._pass_trials(names)
        while True:
            plan = structs.replace(self._settings, bots=tuple(entrants))
            log = DealLog(plan, self._details)
            if not entrants or self._runner.stopping.is_set():
                return Tally(plan), log
            try:
                tally = self._runner.play(log, is_spoilt)
            except BotLoadError as error:
                failures = {error.bot: LeftOut(entrants[error.bot].text, str(error))}
            else:
                if not (failures := self._failures(tally)):
                    return tally, log
            log.delete_saved()
            for failure in failures.values():
                self._announce(failure, ", and the deals start again")
            self.left_out += failures.values()
            entrants = [spec for bot, spec in enumerate(entrants) if bot not in failures]

    def _pass_trials(self, names: Sequence[str]) -> list[BotSpec]:
        self._runner.console.say("Trying each entrant on one deal...")
        outcomes: list[BotSpec | LeftOut] = []
        with ThreadPoolExecutor(min(self._runner.workers, usable_cores())) as pool:
            trials = [pool.submit(self._try, name) for name in names]
            while wait(trials, _HEED_CTRL_C_EVERY).not_done:
                pass
        for name, trial in zip(names, trials, strict=True):
            outcome = trial.result()
            if isinstance(outcome, NoRoom):  # it may fit now that it is alone
                outcome = self._try(name)
            if isinstance(outcome, NoRoom):
                self._runner.fail(out_of_means(outcome))
                outcome = parse_spec(name, own_folder=True)
            outcomes.append(outcome)
        self.left_out += [outcome for outcome in outcomes if isinstance(outcome, LeftOut)]
        return [outcome for outcome in outcomes if isinstance(outcome, BotSpec)]

    def _try(self, name: str) -> BotSpec | LeftOut | NoRoom:
        """One deal against `lowest`, which spares the others a new start if it cannot play."""
        try:
            spec = parse_spec(name, own_folder=True)
            if not spec.file or self._runner.stopping.is_set():
                return spec
            bots = (spec, *[parse_spec("lowest")] * (self._settings.seats - 1))
            tally = Tally(structs.replace(self._settings, bots=bots, deals=1, keeps="totals"))
            with Referee(tally.plan, DEVNULL, self._runner.stopping) as referee:
                referee.load()
                tally.add(referee.play(1, (0,) * len(bots)).scores)
            failure = self._failures(tally).get(0)
        except BotLoadError as error:
            failure = LeftOut(name, str(error))
        except NoRoom as error:
            return error
        except Stopped:
            return spec
        if failure is None:
            return spec
        self._announce(failure)
        return failure

    def _announce(self, failure: LeftOut, consequence: str = "") -> None:
        self._runner.console.say(printable(f"{failure.name} is left out{consequence}."))

    def _failures(self, tally: Tally) -> dict[int, LeftOut]:
        is_early = tally.deals < min(_EARLY_DEALS, self._settings.deals)
        most = _MOST_PLAYED_FOR_EARLY if is_early else _MOST_PLAYED_FOR
        failures = {}
        for bot, spec in enumerate(tally.plan.bots):
            if deal := tally.retired_at[bot]:
                reason = f"It was retired in deal {deal}, after {STRIKES}."
            elif (share := tally.played_for(bot)) > most:
                reason = f"By deal {tally.deals}, it had {share:.0%} of its moves played for it."
            else:
                continue
            failures[bot] = LeftOut(spec.text, reason, standing(tally, bot))
        return failures
