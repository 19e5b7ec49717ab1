"""An `Ending` in words, for both faces: who won, the facts, and the sections that follow."""

from president.client.ui.past.careers import careers_section
from president.client.ui.past.luck import luck_section
from president.client.ui.past.section import Section
from president.client.ui.words import Words
from president.scores.ending import Ending
from president.scores.facts import best_facts


def verdict(ending: Ending, words: Words) -> tuple[str, str]:
    """Who won, said to the one who is looking; and how they did themselves, if they played."""
    if not ending.has_result:
        return words("ending.no_result"), words("ending.so_far", n=ending.sheet.round)
    winners = ending.winners
    own = next((s for s in ending.standings if s.row.name == ending.you), None)
    if len(winners) == 1 and ending.sheet.row(winners[0]).is_mostly_stand_in:
        if own and own.place == 1:
            return words("ending.your_stand_in_wins"), words.count("unit.points", own.row.points)
        headline = words("ending.stand_in_wins")
    elif own and own.place == 1 and not own.row.is_mostly_stand_in:
        headline = words("ending.you_win" if len(winners) == 1 else "ending.you_share")
        return headline, words("ending.with", points=words.count("unit.points", own.row.points))
    elif len(winners) == 1:
        headline = words("ending.wins", name=winners[0])
    else:
        headline = words("ending.tie")
    if own is None:
        return headline, ""
    place = words.place(own.place)
    return headline, words("ending.your_place", place=place, total=len(ending.standings))


def last_round_title(ending: Ending, words: Words, key: str) -> str:
    """The text of `key`, unless later rounds were played than the one shown, or may have been."""
    if ending.has_last_round:
        return words(key, n=ending.sheet.round)
    return words("ending.last_held", n=ending.last_held)


def missing_sentences(ending: Ending, words: Words) -> tuple[str, ...]:
    if not (missing := ending.missing_rounds):
        return ()
    return (words.count("ending.missing", missing, total=ending.sheet.round),)


def stand_in_sentences(ending: Ending, words: Words) -> tuple[str, ...]:
    """How many rounds a stand-in played, for each name that had one."""
    names: dict[tuple[int, int], list[str]] = {}
    for _, row, *_ in ending.standings:
        if row.stand_in_rounds:
            names.setdefault((row.stand_in_rounds, row.rounds), []).append(row.name)
    return tuple(
        words.count("ending.stand_in", count, names=", ".join(alike), total=total)
        for (count, total), alike in names.items()
    )


def fact_sentences(ending: Ending, words: Words) -> tuple[str, ...]:
    return tuple(
        words(f"fact.{fact.kind}", name=fact.name, n=fact.n, round=fact.round)
        for fact in best_facts(ending)
    )


def ending_sections(ending: Ending, words: Words) -> tuple[Section, ...]:
    """What follows the podium and the chart. The screen makes pages of them."""
    luck = luck_section(ending.luck, words, ending.sheet.round) if ending.luck else None
    return tuple(filter(None, (luck, careers_section(ending.careers, ending.counted_by, words))))
