"""A tournament's results as plain data: what `--json` prints, and what the table is made from."""

import math
from itertools import combinations
from typing import get_args

from msgspec import Struct

from president.arena.plan import Plan, Replay
from president.arena.tally import RISK, Tally
from president.command_line import shell_command
from president.roles import Role, roles_for
from president.rules import preset_name, rule_flags

FEWEST_DEALS_TO_JUDGE = 20
_NOTICEABLE_SHARE = 0.01


class FaultReport(Struct):
    kind: str
    message: str
    traceback: str
    deal: int
    game: int | None
    command: str


class Thinking(Struct):
    moves: int
    mean_ms: float
    max_ms: float


class Standing(Struct):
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


class Comparison(Struct):
    ahead: str
    behind: str
    difference: float
    interval: tuple[float, float] | None
    real: bool
    caveat: str | None
    verdict: str


class Summary(Struct):
    seed: int
    rules: list[str]
    seats: int
    deals: int
    deals_asked: int
    rounds_per_game: int
    rounds_played: int
    interrupted: bool
    par: float
    bots: list[Standing]
    comparisons: list[Comparison]


def summarize(tally: Tally) -> Summary:
    plan = tally.plan
    bots = range(len(plan.bots) if tally.deals else 0)
    pairs = list(combinations(sorted(bots, key=lambda bot: -tally.points(bot).mean), 2))
    return Summary(
        seed=plan.seed,
        rules=rule_flags(plan.rules),
        seats=plan.seats,
        deals=tally.deals,
        deals_asked=plan.deals,
        rounds_per_game=plan.rounds,
        rounds_played=tally.deals * plan.seats * plan.rounds,
        interrupted=tally.deals < plan.deals,
        par=(plan.seats - 1) / 2,
        bots=[_standing(tally, bot) for bot in bots],
        # The pairs share the risk, or many equal bots would often show one "real" difference.
        comparisons=[_compare(tally, *pair, risk=RISK / len(pairs)) for pair in pairs],
    )


def _standing(tally: Tally, bot: int) -> Standing:
    plan, score, points = tally.plan, tally.scores[bot], tally.points(bot)
    in_play = roles_for(range(plan.seats))
    return Standing(
        name=plan.names[bot],
        seats=plan.lineup.count(bot),
        points=points.mean,
        interval=points.interval,
        roles={r: score.roles[r] / score.roles.total() for r in get_args(Role) if r in in_play},
        thinking=Thinking(
            score.moves, 1000 * score.seconds / max(score.moves, 1), 1000 * score.slowest
        ),
        faults=dict(score.faults),
        played_for=tally.played_for(bot),
        retired_at_deal=tally.retired_at[bot],
        fault_reports=[
            FaultReport(
                kind=incident.fault.kind,
                message=incident.fault.message,
                traceback=incident.fault.traceback,
                deal=incident.replay.deal,
                game=incident.replay.game,
                command=replay_command(plan, incident.replay),
            )
            for incident in score.incidents.values()
        ],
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


def replay_command(plan: Plan, replay: Replay) -> str:
    """The command line that shows this game, from the same folder."""
    usual = Plan(plan.bots)
    words = ["arena", *(bot.text for bot in plan.bots)]
    preset = None if plan.rules.decks else preset_name(plan.rules)
    if preset is None:
        words += [word for flag in rule_flags(plan.rules) for word in ("--rule", flag)]
    elif preset != "classic":
        words += ["--preset", preset]
    for flag, value, default in (
        ("--seats", plan.seats, usual.seats),
        ("--rounds", plan.rounds, usual.rounds),
        ("--move-time", plan.move_time, usual.move_time),
        ("--start-time", plan.start_time, usual.start_time),
    ):
        if value != default:
            words += [flag, str(value if value < math.inf else 0)]
    words += ["--seed", str(plan.seed), "--replay", f"{replay.deal}:{replay.game}"]
    if any(replay.strikes):
        words += ["--strikes", ":".join(map(str, replay.strikes))]
    return shell_command(words)
