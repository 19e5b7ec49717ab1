"""What to work on: the habits that cost a player most, over a match and the last few."""

from collections.abc import Sequence
from datetime import UTC, datetime

from president.bots.review import HABITS, Mistake
from president.client.ui.past.practice_book import BookKeeper, own_name
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.scores.record import MatchRecord
from president.storage.practice_book import Losses

_EARLIER_MATCHES = 4
_SHOWN = 2
# A second habit is left out if it costs less than this share of the first.
_WORTH_TELLING = 0.25


def losses_by_habit(mistakes: Sequence[Mistake]) -> Losses:
    losses: Losses = {}
    for mistake in mistakes:
        losses.setdefault(mistake.habit, []).append(round(mistake.loss, 2))
    return losses


async def keep_losses(
    terminal: Terminal, record: MatchRecord, name: str, losses: Losses
) -> list[Losses]:
    """Keep a match's losses, if they are this player's own. It returns those kept before them."""
    if name != own_name(record, terminal):
        return []
    keeper, match = BookKeeper(terminal), _key(record)
    await keeper.change(lambda book: book.note_review(match, losses))
    earlier = [kept for key, kept in sorted(keeper.read().reviews.items()) if key < match]
    if keeper.problem and not losses:  # else keeping the mistakes has told of it
        terminal.warn(keeper.problem)
    return earlier[-_EARLIER_MATCHES:]


def _key(record: MatchRecord) -> str:
    """The same for every copy of a match, and later for a later match."""
    if match := record.identity:
        return f"{datetime.fromtimestamp(int(match.started), UTC):%Y-%m-%d %H:%M:%S} {match.number}"
    return record.date


def what_to_work_on(here: Losses, earlier: Sequence[Losses], words: Words) -> list[tuple[str, str]]:
    """A heading and some advice for each of the costliest habits."""
    matches = [here, *earlier]
    losses = {
        habit: [loss for match in matches for loss in match.get(habit, ())] for habit in HABITS
    }
    # One slip in an earlier match is no habit.
    costs = {habit: sum(lost) for habit, lost in losses.items() if habit in here or len(lost) > 1}
    costliest = sorted(costs, key=costs.__getitem__, reverse=True)[:_SHOWN]
    advice: list[tuple[str, str]] = []
    for habit in costliest:
        if costs[habit] < _WORTH_TELLING * costs[costliest[0]]:
            break
        times = len(here.get(habit, ()))
        how_often = words.count("habits.here", times) if times else words("habits.not_here")
        if before := len(losses[habit]) - times:
            lately = words.count("habits.matches", len(earlier))
            how_often += words.count("habits.before", before, matches=lately)
        cost = words("habits.cost", how_often=how_often, loss=words.decimal(costs[habit], 1))
        heading = words("habits.also" if advice else "habits.first", habit=words(f"habit.{habit}"))
        advice.append((heading, f"{cost} {words(f'habit_advice.{habit}')}"))
    return advice
