"""Dates as people write them."""

from datetime import date, datetime

from president.client.ui.words import Words


def spoken_date(stored: str, words: Words, today: date | None = None) -> str:
    """A date such as 2026-12-25 20:15 as "Fri 25 Dec, 20:15". Any other text stays as it is."""
    try:
        moment = datetime.fromisoformat(stored)
    except ValueError:
        return stored or words("date.unknown")
    today = today or date.today()
    days_ago = (today - moment.date()).days
    if days_ago in (0, 1):
        return _written("date.yesterday" if days_ago else "date.today", moment, words)
    text = _in_full(moment, words, today)
    return text[0].upper() + text[1:]


def date_in_a_sentence(started: float, words: Words) -> str:
    """When a match began, as it reads after "the match of"."""
    return _in_full(datetime.fromtimestamp(started), words, date.today())


def spoken_day(day: date, words: Words) -> str:
    """A day with no time and no year, as "Fri 25 Dec"."""
    return _written("practice.day", datetime.fromordinal(day.toordinal()), words)


def _in_full(moment: datetime, words: Words, today: date) -> str:
    key = "date.this_year" if moment.year == today.year else "date.other_year"
    return _written(key, moment, words)


def _written(key: str, moment: datetime, words: Words) -> str:
    return words(
        key,
        weekday=words("date.weekdays").split()[moment.weekday()],
        day=words("date.first") if moment.day == 1 else moment.day,
        month=words("date.months").split()[moment.month - 1],
        year=moment.year,
        hour=f"{moment.hour:02}",
        minute=f"{moment.minute:02}",
    )
