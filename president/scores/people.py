"""Which names are one person: the spellings of a name, and the names that a user has joined."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from president.scores.sheet import is_bot

Renames = Mapping[str, str]  # each key counts as its value

# Other scripts' marks tell letters apart, and stay. Unicode has no accent to take off a stroke.
_WITHOUT_ACCENTS = dict.fromkeys(range(0x300, 0x370)) | {
    ord(stroked): bare for stroked, bare in zip("øłđħ\u0131", "oldhi", strict=True)
}


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """What is left of a name without its case and its accents."""
    return unicodedata.normalize("NFD", name.casefold()).translate(_WITHOUT_ACCENTS)


def closest_spelling(name: str, names: Iterable[str]) -> str | None:
    """The first of the people's `names` that is this one, or differs least by case and accents."""
    alike = (other for other in names if folded(other) == folded(name) and not is_bot(other))
    return max(
        alike, key=lambda other: (other == name, other.casefold() == name.casefold()), default=None
    )


class People:
    """The people of some rounds, each of which is given as the names at its table."""

    def __init__(
        self, tables: Iterable[Iterable[str]] = (), renames: Renames | None = None
    ) -> None:
        self.renames = renames or {}
        self._tables = Counter(map(frozenset, tables))
        self._usual = _usual_spellings(self._tables)
        self._renamed = {self.spelling(old): new for old, new in self.renames.items()}
        self._people: dict[str, str] = {}

    def under(self, renames: Renames) -> "People":
        """The same names, with other renames."""
        return People(self._tables.elements(), renames)

    def spelling(self, name: str) -> str:
        """The usual spelling of this name, whatever it has been renamed to."""
        if is_bot(name) or name in self._usual:
            return self._usual.get(name, name)
        if closest := closest_spelling(name, self._usual):
            return self._usual[closest]
        given = (*self.renames.values(), *self.renames)
        return next((other for other in given if folded(other) == folded(name)), name)

    def chain(self, name: str) -> list[str]:
        """The name's usual spelling, then that of each name that it has become."""
        chain = [self.spelling(name)]
        while (new := self._renamed.get(chain[-1])) and self.spelling(new) not in chain:
            chain.append(self.spelling(new))
        return chain

    def person(self, name: str) -> str:
        """The name that this one counts under."""
        if name not in self._people:
            chain = self.chain(name)
            # The last name leads on only to another spelling of itself, or round in a circle.
            new = self._renamed.get(chain[-1], chain[-1])
            circle = chain[chain.index(self.spelling(new)) :]
            self._people[name] = new if len(circle) == 1 else min(circle)
        return self._people[name]

    def of(self, names: Iterable[str]) -> list[str]:
        """The people behind these names, in their order, and each once."""
        return list(dict.fromkeys(map(self.person, names)))

    @property
    def everyone(self) -> list[str]:
        return sorted(self.of(self._usual), key=folded)

    def has_played(self, name: str) -> bool:
        """Whether someone played under this very spelling."""
        return name in self._usual

    def knows(self, name: str) -> bool:
        """Whether someone played under this name, or has been given it."""
        names = map(self.spelling, [*self._usual, *self.renames, *self.renames.values()])
        return self.spelling(name) in names

    def rounds_together(self, one: str, other: str) -> int:
        """In how many rounds these two people both had a seat."""
        pair = {self.person(one), self.person(other)}
        shared = (n for table, n in self._tables.items() if pair <= set(self.of(table)))
        return sum(shared) if len(pair) > 1 else 0

    def with_rename(self, old: str, new: str) -> dict[str, str]:
        """The renames once `old` counts as `new`. A name that is given twice is its own again."""
        key, chain = self.spelling(old), self.chain(new)
        # If `new` counted as `old` until now, it stops: the latest wish wins.
        dropped = {key, chain[0]} if key in chain else {key}
        renames = {a: b for a, b in self.renames.items() if self.spelling(a) not in dropped}
        return renames if old == new else renames | {key: new}


def _usual_spellings(tables: Counter[frozenset[str]]) -> dict[str, str]:
    """The usual spelling of each person's name, with the names that played most first."""
    rounds = Counter[str]()
    rivals: dict[str, set[str]] = {}  # the other spellings that a name has sat with
    for table, count in tables.items():
        names = [name for name in table if not is_bot(name)]
        for name in names:
            rounds[name] += count
            rivals.setdefault(name, set()).update(
                other for other in names if other != name and folded(other) == folded(name)
            )
    by_rounds = sorted(rounds, key=lambda name: (-rounds[name], name))
    people: dict[str, list[list[str]]] = {}  # by folded name, each person's spellings
    # Those who sat together are told apart first, so that the others can join the closest.
    for name in sorted(by_rounds, key=lambda name: not rivals[name]):
        namesakes = people.setdefault(folded(name), [])
        possible = {n: each for each in namesakes if rivals[name].isdisjoint(each) for n in each}
        if closest := closest_spelling(name, possible):
            possible[closest].append(name)
        else:
            namesakes.append([name])
    usual: dict[str, str] = {}
    for namesakes in people.values():
        for spellings in namesakes:
            usual |= dict.fromkeys(spellings, max(spellings, key=_care_taken))
    return {name: usual[name] for name in by_rounds}


def _care_taken(name: str) -> tuple[bool, bool]:
    """A name typed in haste loses its accents and its capital."""
    return name.casefold() != folded(name), name[:1].isupper() and not name.isupper()
