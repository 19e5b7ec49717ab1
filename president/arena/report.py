"""A tournament's results for people to read."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import indent

from president.arena.plan import Incident, Plan, Score
from president.arena.summary import Standing, Summary
from president.botkit.faults import STRIKES_TO_RETIRE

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


def render(summary: Summary) -> str:
    if not summary.deals:
        return "Interrupted before the first deal was finished: there is nothing to report."
    ranking = sorted(summary.bots, key=lambda bot: -bot.points)
    sections = [_heading(summary), _table(ranking), _verdicts(summary, ranking)]
    sections += [_faults(bot) for bot in summary.bots if bot.faults]
    return "\n\n".join("\n".join(lines) for lines in sections)


def replay_ending(plan: Plan, scores: Sequence[Score]) -> str:
    """One line on a replay's faults, which have scrolled away by its end."""
    causes = [
        _cause(name, incident)
        for name, score in zip(plan.names, scores, strict=True)
        for incident in score.incidents.values()
    ]
    if not causes:
        return (
            "No fault in this replay. A bot that keeps state between games, or uses its own "
            "randomness or the clock, may not repeat what it did in the tournament."
        )
    if more := causes[_MOST_CAUSES:]:
        causes[_MOST_CAUSES:] = [f"And {_count(len(more), 'other cause')}."]
    total = _count(sum(score.faults.total() for score in scores), "fault")
    return f"{total}, marked !! above. {' '.join(causes)}"


def _cause(name: str, incident: Incident) -> str:
    where = f"deal {incident.replay.deal}, game {incident.replay.game}"
    for file, line in _FRAME.findall(incident.fault.traceback)[-1:]:
        where += f", at line {line} of {Path(file).name}"
    return f"{name} in {where}: {' '.join(incident.fault.message.splitlines())}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _heading(summary: Summary) -> Iterator[str]:
    if summary.interrupted:
        yield f"Interrupted after {summary.deals:,} of {_count(summary.deals_asked, 'deal')}."
    length = f" x {summary.rounds_per_game} rounds" if summary.rounds_per_game > 1 else ""
    yield (
        f"{_count(summary.deals, 'deal')} x {summary.seats} seatings{length} = "
        f"{summary.rounds_played:,} rounds, seed {summary.seed}"
    )
    yield f"Rules: {' '.join(summary.rules) or 'classic'}. Par is {summary.par:g} points a round."


def _table(ranking: list[Standing]) -> Iterator[str]:
    roles = [_ROLE_HEADINGS[role] for role in ranking[0].roles]
    rows = [["Bot", "Points", "95% interval", *roles, "ms/move", "max ms"]]
    rows += [
        [
            f"{bot.name} (x{bot.seats})" if bot.seats > 1 else bot.name,
            f"{bot.points:.3f}",
            "{:.3f}-{:.3f}".format(*bot.interval) if bot.interval else "-",
            *(f"{share:.0%}" for share in bot.roles.values()),
            f"{bot.thinking.mean_ms:.3f}",
            f"{bot.thinking.max_ms:.1f}",
        ]
        for bot in ranking
    ]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])


def _verdicts(summary: Summary, ranking: list[Standing]) -> Iterator[str]:
    if len(ranking) == 1:
        yield "One bot in every seat always scores par: name a second one, such as lowest."
    place = {bot.name: index for index, bot in enumerate(ranking)}
    for pair in summary.comparisons:
        neighbours = place[pair.behind] == place[pair.ahead] + 1
        if neighbours or len(summary.comparisons) <= _MOST_VERDICTS:
            yield pair.verdict


def _faults(bot: Standing) -> Iterator[str]:
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in bot.faults.items())
    total = _count(sum(bot.faults.values()), "fault")
    yield f"{bot.name}: {total} ({kinds}). Where it gave no move, the first legal one was played."
    if bot.retired_at_deal:
        yield (
            f"It was retired in deal {bot.retired_at_deal}, after {STRIKES_TO_RETIRE} timeouts or "
            "crashes. From there on, its score is that of lowest."
        )
    for fault in bot.fault_reports:
        yield f"\n  Deal {fault.deal}, game {fault.game}: {fault.message}"
        if fault.traceback:
            yield indent(fault.traceback.rstrip(), "    ")
        yield f"  See it again: {fault.command}"
