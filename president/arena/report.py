"""The arena's results: as the plain data that `--json` prints, and from that as text."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from textwrap import indent
from typing import Any, get_args

from msgspec import Struct, field, structs

from president.arena.deal_log import CostlyDeal, DealLog, DealRow
from president.arena.plan import FaultReport, Plan, Score
from president.arena.statistics import FEWEST_DEALS_TO_JUDGE, RISK, Tally
from president.botkit.faults import STRIKES, printable
from president.roles import Role, roles_for
from president.rules import idle_rules, rule_flags

_VERSION = 1
_NOTICEABLE_SHARE = 0.01
_ROLE_HEADINGS = {
    "president": "Pres",
    "vice_president": "VPres",
    "neutral": "Neut",
    "vice_pigeon": "VPig",
    "pigeon": "Pig",
}
_MOST_VERDICTS = 6
_MOST_CAUSES = 3
_FRAME = re.compile(r'^  File "(.+)", line (\d+)', re.MULTILINE)


class Thinking(Struct):
    """How long a bot took over the moves that it was asked for."""

    moves: int
    mean_ms: float
    max_ms: float


class BotResult(Struct):
    """One bot's row."""

    name: str
    seats: int
    points: float
    interval: tuple[float, float] | None
    roles: dict[Role, float]
    thinking: Thinking
    faults: dict[str, int]
    played_for: float
    retired_at_deal: int | None
    fault_reports: list[FaultReport]
    worst_deals: list[CostlyDeal] = field(default_factory=list)


class Comparison(Struct):
    """The verdict on one pair of bots."""

    ahead: str
    behind: str
    difference: float
    interval: tuple[float, float] | None
    real: bool
    caveat: str | None
    verdict: str


class Run(Struct):
    """What was asked for and played."""

    version: int
    seed: int
    rules: list[str]
    seats: int
    deals: int
    deals_asked: int
    rounds_per_game: int
    rounds_played: int
    interrupted: bool
    par: float
    strikes_to_retire: int
    notes: list[str]


class Summary(Run):
    """All of the arena's results."""

    stopped_early: bool
    bots: list[BotResult]
    comparisons: list[Comparison]
    per_deal: list[DealRow] | None


def run_of(tally: Tally) -> dict[str, Any]:
    """The fields of the tally's `Run`."""
    plan = tally.plan
    run = Run(
        version=_VERSION,
        seed=plan.seed,
        rules=rule_flags(plan.rules),
        seats=plan.seats,
        deals=tally.deals,
        deals_asked=plan.deals,
        rounds_per_game=plan.rounds,
        rounds_played=tally.deals * plan.games * plan.rounds,
        interrupted=tally.deals < plan.deals and not tally.is_settled,
        par=(plan.seats - 1) / 2,
        strikes_to_retire=plan.strikes_to_retire,
        notes=list(_untested(plan)),
    )
    return structs.asdict(run)


def _untested(plan: Plan) -> Iterator[str]:
    """What the rules would ask of a bot at a table, and this run never does."""
    rules, seats = plan.rules, plan.seats
    idle = idle_rules(rules, seats, plan.rounds) - idle_rules(rules, seats)
    changed = (flag.partition("=")[0] for flag in rule_flags(rules))
    if names := [name for name in changed if name in idle]:
        giving = ", and no bot was asked to give cards" if "free-return" in names else ""
        yield (
            f"With one round a game nobody has a role, so {' and '.join(names)} never applied"
            f"{giving}: add --rounds 2."
        )


def summarize(tally: Tally, log: DealLog) -> Summary:
    plan = tally.plan
    bots = range(len(plan.bots) if tally.deals else 0)
    compared = [bots[0], bots[-1]] if bots and plan.mode == "baseline" else bots
    pairs = list(combinations(sorted(compared, key=lambda bot: -tally.points(bot).mean), 2))
    return Summary(
        **run_of(tally),
        stopped_early=tally.deals < plan.deals and tally.is_settled,
        bots=[structs.replace(standing(tally, b), worst_deals=log.worst_deals(b)) for b in bots],
        per_deal=log.per_deal(bots),
        # The pairs share the risk, or many equal bots would often show one "real" difference.
        comparisons=[_compare(tally, *pair, risk=RISK / len(pairs)) for pair in pairs],
    )


def standing(tally: Tally, bot: int) -> BotResult:
    plan, score, points = tally.plan, tally.scores[bot], tally.points(bot)
    in_play = roles_for(range(plan.seats))
    return BotResult(
        name=plan.names[bot],
        seats=plan.copies(bot),
        points=points.mean,
        interval=points.interval,
        roles={r: score.roles[r] / score.roles.total() for r in get_args(Role) if r in in_play},
        thinking=Thinking(
            score.moves, 1000 * score.seconds / max(score.moves, 1), 1000 * score.slowest
        ),
        faults=dict(score.faults),
        played_for=tally.played_for(bot),
        retired_at_deal=tally.retired_at[bot],
        fault_reports=list(score.reports.values()),
    )


def _compare(tally: Tally, bot: int, other: int, risk: float) -> Comparison:
    ahead, behind = tally.plan.names[bot], tally.plan.names[other]
    gap = tally.difference(bot, other, risk)
    caveat = ", and ".join(filter(None, (_caveat(tally, bot), _caveat(tally, other)))) or None
    real = False
    if gap.margin is None or tally.deals < FEWEST_DEALS_TO_JUDGE:
        verdict = (
            f"Too few deals to compare {ahead} with {behind}: play at least {FEWEST_DEALS_TO_JUDGE}"
        )
        if caveat:
            verdict += f", and mend the faults, as {caveat}"
    else:
        tied = not gap.mean and not gap.margin
        size = f"{gap.mean:.3f} +/- {gap.margin:.3f} points a round"
        if caveat:
            result = f"tied with {behind}" if tied else f"led {behind} by {size}"
            verdict = f"No fair verdict: {ahead} {result}, but {caveat}"
        elif tied:
            verdict = f"No difference between {ahead} and {behind}: they tied on every deal"
        elif real := gap.mean > gap.margin:
            verdict = f"{ahead} is stronger than {behind}, by {size}: the difference is real"
        else:
            verdict = f"No clear difference between {ahead} and {behind}: {size} could be luck"
    return Comparison(ahead, behind, gap.mean, gap.interval, real, caveat, f"{verdict}.")


def _caveat(tally: Tally, bot: int) -> str | None:
    """Why the bot's score is not its own, if it is not."""
    name, share, retired_at = tally.plan.names[bot], tally.played_for(bot), tally.retired_at[bot]
    amount = f"{share:.0%}" if share >= _NOTICEABLE_SHARE else "some"
    played_for = f"had {amount} of its moves played for it"
    if retired_at:
        return f"{name} was retired in deal {retired_at} and {played_for}"
    return f"{name} {played_for}" if share >= _NOTICEABLE_SHARE else None


def render(summary: Summary) -> str:
    if not summary.deals:
        return "Interrupted before the first deal was finished: there is nothing to report."
    ranking = sorted(summary.bots, key=lambda bot: -bot.points)
    sections = [heading(summary), _table(ranking), _verdicts(summary, ranking)]
    sections += [costly_deals(bot.name, bot.worst_deals) for bot in summary.bots if bot.worst_deals]
    sections += [_faults(bot, summary.strikes_to_retire) for bot in summary.bots if bot.faults]
    return printable("\n\n".join("\n".join(lines) for lines in sections))


def replay_ending(plan: Plan, scores: Sequence[Score]) -> str:
    """One line on a replay's faults, which have scrolled away by its end."""
    causes = [
        _cause(name, fault)
        for name, score in zip(plan.names, scores, strict=True)
        for fault in score.reports.values()
    ]
    if not causes:
        return (
            "No fault in this replay. A bot that keeps state between games, or uses its own "
            "randomness or the clock, may not repeat what it did before."
        )
    if more := causes[_MOST_CAUSES:]:
        causes[_MOST_CAUSES:] = [f"And {counted(len(more), 'other cause')}."]
    total = counted(sum(score.faults.total() for score in scores), "fault")
    return f"{total}, marked !! above. {' '.join(causes)}"


def _cause(name: str, fault: FaultReport) -> str:
    where = f"deal {fault.deal}, game {fault.game}"
    for file, line in _FRAME.findall(fault.traceback)[-1:]:
        where += f", at line {line} of {Path(file).name}"
    return f"{name} in {where}: {' '.join(fault.message.splitlines())}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def heading(run: Run, company: str = "") -> Iterator[str]:
    if run.deals < run.deals_asked:
        how = "Interrupted" if run.interrupted else "Stopped early, with its answer,"
        yield f"{how} after {run.deals:,} of {counted(run.deals_asked, 'deal')}."
    length = f" x {run.rounds_per_game} rounds" if run.rounds_per_game > 1 else ""
    games = run.rounds_played // run.deals // run.rounds_per_game
    yield (
        f"{company}{counted(run.deals, 'deal')} x {games} seatings{length} = "
        f"{run.rounds_played:,} rounds, seed {run.seed}"
    )
    yield f"Rules: {' '.join(run.rules) or 'classic'}. Par is {run.par:g} points a round."
    yield from run.notes


def span(interval: tuple[float, float] | None) -> str:
    return "{:.3f}-{:.3f}".format(*interval) if interval else "-"


def columns(rows: list[list[str]], align_first: Callable[[str, int], str]) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for start, *cells in rows:
        yield "  ".join([align_first(start, first), *map(str.rjust, cells, widths)])


def _table(ranking: list[BotResult]) -> Iterator[str]:
    roles = [_ROLE_HEADINGS[role] for role in ranking[0].roles]
    rows = [["Bot", "Points", "95% interval", *roles, "ms/move", "max ms"]]
    rows += [
        [
            f"{bot.name} (x{bot.seats})" if bot.seats > 1 else bot.name,
            f"{bot.points:.3f}",
            span(bot.interval),
            *(f"{share:.0%}" for share in bot.roles.values()),
            f"{bot.thinking.mean_ms:.3f}",
            f"{bot.thinking.max_ms:.1f}",
        ]
        for bot in ranking
    ]
    return columns(rows, str.ljust)


def _verdicts(summary: Summary, ranking: list[BotResult]) -> Iterator[str]:
    if len(ranking) == 1:
        yield "One bot in every seat always scores par: name a second one, such as lowest."
    place = {bot.name: index for index, bot in enumerate(ranking)}
    for pair in summary.comparisons:
        neighbours = place[pair.behind] == place[pair.ahead] + 1
        if neighbours or len(summary.comparisons) <= _MOST_VERDICTS:
            yield pair.verdict
    if summary.stopped_early:
        yield "An early stop knows which is ahead. To measure by how much, leave out --stop-early."


def costly_deals(name: str, deals: list[CostlyDeal]) -> Iterator[str]:
    yield f"Where {name} lost most, in points a round against others with the same cards:"
    for costly in deals:
        yield (
            f"\n  Deal {costly.deal}: {costly.points:.2f} against {costly.others:.2f}. "
            f"Its worst was game {costly.game}, in seat {costly.seat}: "
            f"{costly.game_points:.2f} against {costly.game_others:.2f}."
        )
        yield f"  Review it: {costly.review}" if costly.review else f"  See it: {costly.command}"


def _faults(bot: BotResult, strikes: int) -> Iterator[str]:
    yield fault_total(bot.name, bot.faults)
    if bot.retired_at_deal:
        yield (
            f"It was retired in deal {bot.retired_at_deal}, after {strikes} {STRIKES}. "
            "From there on, its score is that of lowest."
        )
    yield from fault_causes(bot.fault_reports)


def fault_total(name: str, faults: dict[str, int]) -> str:
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in faults.items())
    total = counted(sum(faults.values()), "fault")
    return f"{name}: {total} ({kinds}). Where it gave no move, the first legal one was played."


def fault_causes(reports: list[FaultReport]) -> Iterator[str]:
    for fault in reports:
        yield f"\n  Deal {fault.deal}, game {fault.game}: {fault.message}"
        if fault.traceback:
            yield indent(fault.traceback.rstrip(), "    ")
        yield f"  See it again: {fault.command}"
