"""Tells a player of a table that they could go to, or of a match that they could take up."""

import asyncio
from functools import partial
from typing import Generic, NoReturn, Self, TypeVar

from president.client.model import TableModel
from president.client.seats.known_table import KnownTable, ProbeAnswer
from president.client.ui.narration.company import totals_in_brief
from president.client.ui.session.questions import Question
from president.client.ui.session.table_session import TableSession
from president.client.ui.words import Words
from president.client.ui.words.dates import date_in_a_sentence
from president.protocol import messages as m
from president.protocol.checkpoint import Company
from president.protocol.limits import NAME_CHARS
from president.protocol.round_marks import Difference
from president.protocol.text import clean

_Where = TypeVar("_Where")


class OfferToMove(Generic[_Where]):
    """A standing offer to go to another table, which is withdrawn on leaving the `with`."""

    def __init__(self, session: TableSession) -> None:
        self._session = session
        self._question: Question | None = None
        self._about: object = None
        self._taken: asyncio.Queue[_Where] = asyncio.Queue()

    @property
    def is_open(self) -> bool:
        return self._question is not None

    def make(self, text: str, where: _Where, about: object) -> None:
        """Make the offer, unless the open one is `about` the same: its figures keep changing."""
        if self._question is None or about != self._about:
            self.withdraw()
            take = partial(self._taken.put_nowait, where)
            label = self._session.words("handover.go")
            self._question = Question(text, take, kind="standing", yes_label=label)
            self._about = about
            self._session.questions.ask(self._question)

    def withdraw(self) -> None:
        self._session.questions.withdraw(self._question)
        self._question = None

    async def taken(self) -> _Where:
        return await self._taken.get()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.withdraw()


async def keep_offering(
    offer: OfferToMove[m.Moved], session: TableSession, except_key: str | None = None
) -> NoReturn:
    """Keep the offer open for any other table that ours tells of, unless its host has that key."""
    while True:
        other = session.table.evening.other_table if session.link.is_up else None
        if other and other.where.fingerprint != except_key:
            text = describe_other_table(other, session.words)
            if other.only_here and session.keeper.is_saved:
                text = f"{text} {session.words('handover.saved_here')}"
            about = other.where, bool(other.only_here), other.ended_here, other.ended_there
            offer.make(text, other.where, about)
        else:
            offer.withdraw()
        await session.next_message()


def _describe(host: str, where: str, people: int, apart: Difference, words: Words) -> str:
    name, company = clean(host, NAME_CHARS), words.count("handover.people", people)
    key = "handover.other_table" if name else "handover.other_server"
    sentences = [words(key, name=name, address=where, people=company)]
    if apart.only_theirs:
        sentences.append(words.count("handover.only_there", apart.only_theirs))
    if apart.only_ours:
        sentences.append(words.count("handover.only_here", apart.only_ours))
    if apart.ended_here:
        sentences.append(words("handover.ended_here"))
    elif apart.ended_there:
        sentences.append(words("handover.ended_there"))
    return " ".join(sentences)


def describe_other_table(other: m.OtherTable, words: Words) -> str:
    apart = Difference(other.only_here, other.only_there, other.ended_here, other.ended_there)
    return _describe(other.where.name, other.where.address, other.people, apart, words)


def describe_answer(answer: ProbeAnswer, known: KnownTable, words: Words) -> str:
    """How a table that has answered differs from the one that we know."""
    apart = known.difference(answer)
    if (table := answer.table) is None:
        return words.count("handover.new_game", apart.only_ours)
    return _describe(table.host, answer.address.short, table.people, apart, words)


def describe_unfinished(company: Company, words: Words) -> str:
    totals = totals_in_brief(company.sheet) or ", ".join(member.name for member in company.members)
    date = date_in_a_sentence(company.started, words)
    return words("handover.unfinished", date=date, totals=clean(totals, 200))


def describe_to_resume(company: Company, words: Words) -> str:
    question = words(
        "resume.question",
        names=", ".join(member.name for member in company.members),
        date=date_in_a_sentence(company.started, words),
        n=company.sheet.round + 1,
        seats=len(company.places),
        rules=words.rules_name(company.settings.rules),
    )
    if totals := totals_in_brief(company.sheet):
        question = f"{question} {words('pause.totals', totals=totals)}"
    return f"{clean(question, 1000)} {words('resume.ask')}"


def last_result(table: TableModel, words: Words) -> list[str]:
    """The last round's ranking and the totals, for a screen that closes as the table moves."""
    if not table.sheet.ranking:
        return []
    ranking, totals = ", ".join(table.sheet.ranking), totals_in_brief(table.sheet)
    return [words("handover.last_result", n=table.sheet.round, ranking=ranking, totals=totals)]
