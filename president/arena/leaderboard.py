"""A tournament's results: as the plain data that `--json` prints, and from that as text or CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from textwrap import indent

from msgspec import Struct, field

from president.arena.deal_log import CostlyDeal, DealLog, DealRow
from president.arena.final import Final, final_sections
from president.arena.plan import FaultReport
from president.arena.report import (
    BotResult,
    Run,
    Thinking,
    columns,
    costly_deals,
    counted,
    fault_causes,
    fault_total,
    heading,
    run_of,
    span,
    standing,
)
from president.arena.statistics import FEWEST_DEALS_TO_JUDGE, RISK, Tally
from president.arena.tournament import LeftOut
from president.botkit.faults import in_one_line, printable
from president.roles import Role

_NO_DEAL = "The tournament was interrupted before it had played."
_HEADINGS = (
    *("Rank", "Could be", "Points", "95% interval"),
    *("Faults", "Played for", "Forfeited", "ms/move"),
)
_CSV_COLUMNS = (
    *("rank", "name", "points", "low", "high", "best_place", "worst_place"),
    *("faults", "played_for", "reason", "version", "forfeited", "deals"),
)
# What a spreadsheet would take for a formula, or for a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠].*|[\d\s.,:/%eE+-]+|true|false", re.DOTALL | re.IGNORECASE
)


class Entrant(Struct):
    """One row. `places` are the best and the worst that the data allow."""

    name: str
    rank: int | None = None
    points: float | None = None
    interval: tuple[float, float] | None = None
    places: tuple[int, int] | None = None
    reason: str | None = None  # why it has no rank
    roles: dict[Role, float] = field(default_factory=dict)
    thinking: Thinking | None = None
    faults: dict[str, int] = field(default_factory=dict)
    played_for: float | None = None
    forfeited: int | None = None  # rounds
    fault_reports: list[FaultReport] = field(default_factory=list)
    worst_deals: list[CostlyDeal] = field(default_factory=list)


class Leaderboard(Run):
    """Every entrant, best first. `too_close` has the runs of places that are not separated."""

    bots: list[Entrant]
    too_close: list[tuple[int, int]]
    per_deal: list[DealRow] | None
    final: Final | None = None


def rank(tally: Tally, log: DealLog, left_out: Sequence[LeftOut]) -> Leaderboard:
    plan = tally.plan
    order = tally.best_first
    apart = _separated(tally, order)
    rows = []
    for place, bot in enumerate(order):
        result = standing(tally, bot)
        above, below = (sum(pair[end] == place for pair in apart) for end in (1, 0))
        row = Entrant(
            name=plan.label(bot),
            rank=1 + sum(score.points > tally.scores[bot].points for score in tally.scores),
            points=result.points,
            interval=result.interval,
            places=(1 + above, len(order) - below),
            roles=result.roles,
            forfeited=tally.scores[bot].forfeited,
            worst_deals=log.worst_deals(bot),
        )
        rows.append(_with_conduct(row, result))
    if not tally.deals:
        rows += [Entrant(plan.label(bot), reason=_NO_DEAL) for bot in range(len(plan.bots))]
    rows += [_with_conduct(Entrant(out.name, reason=out.reason), out.result) for out in left_out]
    run = run_of(tally)
    if not plan.bots:
        run["interrupted"] = False
    too_close = list(_too_close(len(order), apart))
    return Leaderboard(**run, bots=rows, too_close=too_close, per_deal=log.per_deal(order))


def _with_conduct(row: Entrant, result: BotResult | None) -> Entrant:
    if result:
        row.thinking, row.faults = result.thinking, result.faults
        row.played_for, row.fault_reports = result.played_for, result.fault_reports
    return row


def _separated(tally: Tally, order: Sequence[int]) -> set[tuple[int, int]]:
    """The pairs of places, from 0, whose difference is real. All the pairs share the risk."""
    if tally.deals < FEWEST_DEALS_TO_JUDGE:
        return set()
    pairs = list(combinations(range(len(order)), 2))
    gaps = (tally.difference(order[high], order[low], RISK / len(pairs)) for high, low in pairs)
    return {pair for pair, gap in zip(pairs, gaps, strict=True) if gap.mean > (gap.margin or 0)}


def _too_close(places: int, apart: set[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The runs from a place to the lowest that it is not separated from, but none twice."""
    reached = 0
    for high in range(places):
        low = max(low for low in range(high, places) if (high, low) not in apart)
        if low > max(high, reached):
            reached = low
            yield high + 1, low + 1


def render(board: Leaderboard) -> str:
    ranked = [bot for bot in board.bots if bot.rank]
    sections: list[Iterator[str]] = []
    if ranked:
        company = f"{counted(len(ranked), 'entrant')} at tables of {board.seats}: "
        sections += [heading(board, company), _table(ranked), _separations(board, len(ranked))]
    sections += [costly_deals(bot.name, bot.worst_deals) for bot in ranked if bot.worst_deals]
    sections += [_faults(bot) for bot in ranked if bot.faults]
    sections += [_unranked(bot) for bot in board.bots if bot.reason not in (None, _NO_DEAL)]
    if board.final:
        sections += final_sections(board.final)
    if board.interrupted and not ranked:
        sections.append(iter(["Interrupted before the first deal was finished: nobody is ranked."]))
    return printable("\n\n".join("\n".join(lines) for lines in sections))


def _table(ranked: list[Entrant]) -> Iterator[str]:
    rows = [list(_HEADINGS)]
    for bot in ranked:
        assert bot.places and bot.thinking
        rows.append(
            [
                str(bot.rank),
                "-".join(map(str, sorted(set(bot.places)))),
                f"{bot.points:.3f}",
                span(bot.interval),
                f"{sum(bot.faults.values()):,}",
                f"{bot.played_for:.1%}",
                f"{bot.forfeited:,}",
                f"{bot.thinking.mean_ms:.3f}",
            ]
        )
    # Names come last, as a command can be long.
    names = ["Bot", *(" ".join(bot.name.splitlines()) for bot in ranked)]
    return map("{}  {}".format, columns(rows, str.rjust), names)


def _separations(board: Leaderboard, ranked: int) -> Iterator[str]:
    if ranked == 1:
        yield "An entrant that plays alone always scores par: add another, such as lowest."
    elif board.deals < FEWEST_DEALS_TO_JUDGE:
        yield f"Too few deals to separate any places: play at least {FEWEST_DEALS_TO_JUDGE}."
    elif not board.too_close:
        yield "Every place is separated from the others: the order is real."
    else:
        runs = (f"{a} {'and' if b == a + 1 else 'to'} {b}" for a, b in board.too_close)
        yield f"The data cannot separate places {', nor '.join(runs)}."
        yield "Their order could be luck. Four times the --deals halves the margins."


def _faults(bot: Entrant) -> Iterator[str]:
    yield fault_total(bot.name, bot.faults)
    if bot.forfeited:
        yield f"It forfeited {counted(bot.forfeited, 'round')}: those earned it no points."
    yield from fault_causes(bot.fault_reports)


def _unranked(bot: Entrant) -> Iterator[str]:
    yield f"Unranked, and in none of the ranked games: {bot.name}"
    yield indent(bot.reason or "", "  ")
    yield from fault_causes(bot.fault_reports)


def as_csv(board: Leaderboard) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_CSV_COLUMNS)
    for bot in board.bots:
        numbers = (bot.points, *(bot.interval or (None, None)), *(bot.places or (None, None)))
        numbers += (sum(bot.faults.values()), bot.played_for)
        rounded = (None if number is None else round(number, 4) for number in numbers)
        reason = in_one_line(bot.reason or "")
        last = (_as_text(reason), board.version, bot.forfeited, board.deals)
        writer.writerow([bot.rank, _as_text(bot.name), *rounded, *last])
    # Without the mark at its start, Excel misreads accents.
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def _as_text(text: str) -> str:
    return printable(f"'{text}" if _NOT_TEXT.fullmatch(text) else text)
