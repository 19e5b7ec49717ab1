"""A tournament's final: its best entrants at one table, for one match that is kept to be shown."""

from collections.abc import Iterator
from pathlib import Path
from subprocess import DEVNULL

from msgspec import Struct, structs

from president.arena.plan import ArenaError, FaultReport, Plan
from president.arena.referee import Referee
from president.arena.report import columns, counted, fault_causes, fault_total
from president.arena.runner import Runner
from president.arena.saved_games import SavedGames
from president.arena.seatings import table_names, wanted_name
from president.arena.statistics import Tally
from president.botkit.child import Stopped
from president.botkit.faults import BotLoadError
from president.system.command_line import shell_command


class Finalist(Struct):
    """One seat. `name` is the leaderboard's, and `points` are the table's own total."""

    name: str
    table_name: str
    rank: int
    points: int
    faults: dict[str, int]
    fault_reports: list[FaultReport]


class Final(Struct):
    """The final's seats, best first, and where it is kept."""

    rounds: int
    bots: list[Finalist]
    file: str | None = None


def _plan_of_final(tally: Tally, rounds: int) -> Plan:
    """The contest's own rules and limits, for as many of its best as a table seats."""
    contest = tally.plan
    finalists = tally.best_first[: contest.seats]
    specs = [contest.bots[bot] for bot in finalists]
    named = [structs.replace(each, table_name=wanted_name(each, contest.bots)) for each in specs]
    labels = tuple(map(contest.label, finalists))
    return structs.replace(
        contest, bots=tuple(named), labels=labels, deals=1, rounds=rounds, keeps="moves"
    )


def play_final(tally: Tally, rounds: int, save: Path | None, runner: Runner) -> Final | None:
    """The final of that contest, or None if it is interrupted. It raises `NoRoom`."""
    plan, unseen_deal = _plan_of_final(tally, rounds), tally.deals + 1
    try:
        with (
            runner.console.bar("Rounds", rounds) as advance,
            Referee(plan, DEVNULL, runner.stopping) as referee,
        ):
            referee.load()
            result = referee.play(
                unseen_deal, (0,) * len(plan.bots), only_game=1, after_round=advance
            )
    except Stopped:
        return None
    except BotLoadError as error:
        raise ArenaError(f"The final cannot be played. {error}") from None
    (game,) = result.games
    names, totals = table_names(plan, game.seated), game.table_scores
    seats = [
        Finalist(
            name=plan.label(bot),
            table_name=name,
            rank=1 + sum(other > total for other in totals),
            points=total,
            faults=dict(result.scores[bot].faults),
            fault_reports=list(result.scores[bot].reports.values()),
        )
        for bot, name, total in zip(game.seated, names, totals, strict=True)
    ]
    file = str(SavedGames(plan, save).save_final(game)) if save else None
    return Final(plan.rounds, sorted(seats, key=lambda seat: seat.rank), file)


def final_sections(final: Final) -> Iterator[Iterator[str]]:
    yield _standings(final)
    for bot in {bot.name: bot for bot in final.bots if bot.faults}.values():
        total = fault_total(f"In the final, {bot.name}", bot.faults)
        yield iter([total, *fault_causes(bot.fault_reports)])


def _standings(final: Final) -> Iterator[str]:
    yield f"The final, over {counted(final.rounds, 'round')}:"
    rows = [["Rank", "Points"], *([str(bot.rank), f"{bot.points:,}"] for bot in final.bots)]
    names = ["Bot", *(" ".join(bot.name.splitlines()) for bot in final.bots)]
    yield from map("{}  {}".format, columns(rows, str.rjust), names)
    if final.file:
        file = f"./{final.file}" if final.file[0] == "-" else final.file
        yield f"Watch it: {shell_command(['replay', file, '--watch'])}"
    else:
        yield "To keep a final that you can watch, add --save DIR."
