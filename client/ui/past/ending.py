"""An `Ending` in words, for both faces: who won, the facts, and the sections that follow."""

from president.client.ui.past.careers import careers_section
from president.client.ui.past.luck import luck_section
from president.client.ui.past.section import Section
from president.client.ui.words import Words
from president.scores.ending import Ending
from president.scores.facts import best_facts


def verdict(ending: Ending, words: Words) -> tuple[str, str]:
    """Who won, said to the one who is looking; and how they did themselves, if they played."""
    winners = ending.winners
    own = next((s for s in ending.standings if s.row.name == ending.you), None)
    if own and own.place == 1:
        headline = words("ending.you_win" if len(winners) == 1 else "ending.you_share")
        return headline, words("ending.with", points=words.count("unit.points", own.row.points))
    headline = words("ending.wins", name=winners[0]) if len(winners) == 1 else words("ending.tie")
    if own is None:
        return headline, ""
    place = words.ordinal(own.place)
    return headline, words("ending.your_place", place=place, total=len(ending.standings))


def fact_sentences(ending: Ending, words: Words) -> tuple[str, ...]:
    return tuple(
        words(f"fact.{fact.kind}", name=fact.name, n=fact.n, round=fact.round)
        for fact in best_facts(ending)
    )


def ending_sections(ending: Ending, words: Words) -> tuple[Section, ...]:
    """What follows the podium and the chart. The screen makes pages of them."""
    luck = luck_section(ending.luck, words) if ending.luck else None
    return tuple(filter(None, (luck, careers_section(ending.careers, words))))
