"""The review of one seat's match, in words: what to work on, and its few costliest moves."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from typing import NamedTuple

from president.bots.normal import normal
from president.bots.review import Mistake
from president.client.ui.past.choices import Choice, JudgedChoices
from president.client.ui.past.habits import keep_losses, losses_by_habit, what_to_work_on
from president.client.ui.past.luck import match_results, rounds_section
from president.client.ui.past.practice_book import keep_mistakes
from president.client.ui.past.section import Section
from president.client.ui.terminal.terminal import Terminal, TooMuchThinking
from president.client.ui.words import Words
from president.client.ui.words.reasons import reason_text
from president.scores.record import MatchRecord

_SHOWN = 5

Progress = Callable[[int, int], None]


class Finding(NamedTuple):
    """A costly move: the `position` that it was made in, and the `verdict` on it."""

    round: int
    move: int
    heading: str
    position: list[str]
    verdict: list[str]


class Review(NamedTuple):
    """A player's costliest moves. With nothing to review, `title` says why."""

    title: str
    findings: tuple[Finding, ...] = ()
    closing: str = ""
    luck: Section | None = None  # their points against par, round by round
    opening: tuple[tuple[str, str], ...] = ()  # headings with their texts, before the findings


async def review(
    record: MatchRecord,
    name: str,
    terminal: Terminal,
    progress: Progress,
    judged: JudgedChoices | None = None,
) -> Review:
    """Judge this player's choices, but for those already `judged`. `progress(done, total)`."""
    words, choices = terminal.words, (judged or JudgedChoices()).of(record, name)
    try:
        await _judge(choices, terminal, progress)
        luck = rounds_section(await match_results(record, terminal), name, words)
    except TooMuchThinking:
        return Review(words("hint.busy"))
    if not choices:
        return Review(words("review.nothing"), luck=luck)
    progress(len(choices), len(choices))
    verdicts = [(choice, choice.verdict) for choice in choices if choice.verdict]
    mistakes = [(choice, verdict.mistake) for choice, verdict in verdicts if verdict.mistake]
    mistakes.sort(key=lambda entry: -entry[1].loss)
    await keep_mistakes(terminal, record, name, [(c.view.round, c.move) for c, _ in mistakes])
    losses = losses_by_habit([mistake for _, mistake in mistakes])
    opening = what_to_work_on(losses, await keep_losses(terminal, record, name, losses), words)
    if not mistakes:
        opening.insert(0, (words("review.nothing_to_mend"), words("review.clean")))
    if avoided := [(choice, verdict.avoided) for choice, verdict in verdicts if verdict.avoided]:
        opening.append(_well_found(*max(avoided, key=lambda entry: entry[1].loss), words))
    return Review(
        words.count("review.title", len(choices), name=name),
        tuple(_finding(*entry, words) for entry in mistakes[:_SHOWN]),
        words("review.method"),
        luck,
        tuple(opening),
    )


async def _judge(choices: Sequence[Choice], terminal: Terminal, progress: Progress) -> None:
    def count_judged() -> int:
        return sum(choice.verdict is not None for choice in choices)

    waiting = [choice for choice in choices if not choice.verdict]
    async with aclosing(terminal.think_each([choice.judging for choice in waiting])) as verdicts:
        for choice in waiting:
            if (done := count_judged()) == len(choices):  # the work ahead has done the rest
                return
            progress(done, len(choices))
            choice.verdict = await anext(verdicts)


def _well_found(choice: Choice, avoided: Mistake, words: Words) -> tuple[str, str]:
    view, shown = choice.view, words.shown_cards
    heading = words("review.found", cards=shown(choice.played))
    text = words(
        "review.avoided",
        where=_where(choice, words),
        why=reason_text(avoided.reason, choice.names, words),
        cards=shown(normal(view)),
        loss=words.decimal(avoided.loss, 1),
    )
    return heading, text


def _where(choice: Choice, words: Words) -> str:
    view = choice.view
    if view.kind == "give":
        situation = "give"
    else:
        situation = "answer" if view.top else "lead"
    top = words.shown_cards(view.top)
    return words(f"review.{situation}", round=view.round, move=choice.move, top=top)


def _finding(choice: Choice, mistake: Mistake, words: Words) -> Finding:
    view, names = choice.view, choice.names
    shown, seats = words.shown_cards, len(names)
    others = ((view.seat + step) % seats for step in range(1, seats))
    counts = ", ".join(
        f"{names[seat]} ({view.counts[seat]})" for seat in others if view.counts[seat]
    )
    loss, margin = words.decimal(mistake.loss), words.decimal(mistake.margin)
    cost = "review.cost" if round(mistake.margin, 2) else "review.cost_without_margin"
    flaw, reason = (reason_text(why, names, words) for why in (mistake.flaw, mistake.reason))
    position = [
        words("review.hand", cards=words.cards(view.hand)),
        words("review.others", counts=counts),
    ]
    if view.reversed:
        position.append(words("review.reversed"))
    verdict = [
        words("review.played", cards=shown(choice.played), why=flaw),
        words("review.better", cards=shown(mistake.better), why=reason),
        words(cost, loss=loss, margin=margin),
    ]
    return Finding(view.round, choice.move, _where(choice, words), position, verdict)
