"""`Words`: what one player reads, in their language and for their face."""

import errno
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from president.cards import JOKER_RANK, RANK_OF, Card
from president.client.link.connection import ConnectionEnded
from president.client.ui.words.face import SCREEN
from president.client.ui.words.languages import LANGUAGES
from president.client.ui.words.texts import texts_under
from president.legality import REASONS as REASONS
from president.legality import IllegalPlay
from president.protocol.checkpoint import USUAL_TURN_TIME
from president.rank_order import rank_order
from president.roles import Role
from president.rules import HOUSE_RULES as HOUSE_RULES
from president.rules import HouseRule as HouseRule
from president.rules import Rules, RulesError, fold, preset_name
from president.rules import RuleValue as RuleValue
from president.system.command_line import shell_command

# Each way to name the roles, as what it says for the rule sheet's names in any text.
ROLE_NAMES: dict[str, dict[str, str]] = {
    "pigeon": {},
    "trou-du-cul": {"Pigeon": "Trou du cul", "V-Pig.": "V-Trou."},
}
_PROGRAM = shell_command([])
_ELIDABLE = re.compile(r"\b([Dd]e|[Qq]ue) \{(\w+)\}")
# As in Inès, Hugo and Yves, but not Yann.
_VOWEL_SOUND = re.compile(r"h?[aeiouœæ]|hy|y[^aeiou]")


def sign_of(card: Card) -> str:
    """The sign of a card's suit. A joker has none."""
    return {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}.get(card[1], "")


def is_reaction(text: str) -> bool:
    """Whether a line of chat is one of the reactions, in any language."""
    reactions = (each for language in LANGUAGES for each in Words(language).reactions)
    return text.split() in map(str.split, reactions)


def _elide(text: str, values: Mapping[str, object]) -> str:
    def elided(found: re.Match[str]) -> str:
        word, blank = found.groups()
        is_due = _VOWEL_SOUND.match(fold(str(values.get(blank, ""))))
        return f"{word[:-1]}'{{{blank}}}" if is_due else found[0]

    return _ELIDABLE.sub(elided, text)


class Words:
    """The texts of one language. Called with a key, it gives that text with its blanks filled."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.role_names = "pigeon"  # a key of ROLE_NAMES
        self.face = SCREEN  # set by the terminal that shows these words

    def __call__(self, key: str, /, *positional: object, **values: object) -> str:
        """In French, `de {name}` becomes d'Inès by itself."""
        text = self._find(key)
        if text is None:
            raise KeyError(key)
        if self.language == "fr" and values:
            text = _elide(text, values)
        return self._with_role_names(text).format(*positional, president=_PROGRAM, **values)

    def _find(self, key: str) -> str | None:
        usual = texts_under(self.language, key.partition(".")[0]).get(key)
        if self.face.is_listened_to:
            return texts_under(self.language, "spoken").get(f"spoken.{key}", usual)
        return usual

    def _with_role_names(self, text: str) -> str:
        for usual, chosen in ROLE_NAMES[self.role_names].items():
            text = text.replace(usual, chosen)
        return text

    def under(self, rules: Rules, key: str) -> str:
        """The text, or its version for a table that has no jokers, or has them above the 2."""
        if not rules.jokers:
            return self.get(f"without_jokers.{key}", "") or self(key)
        if not rank_order(rules, False).jokers_are_wild:
            return self.get(f"jokers_on_top.{key}", "") or self(key)
        return self(key)

    def get(self, key: str, default: str) -> str:
        """The text of a key that may have none, such as one made from a server's code."""
        text = self._find(key)
        return default if text is None else self._with_role_names(text)

    def count(self, key: str, number: int, **values: object) -> str:
        singular = number == 1 or (number == 0 and self.language == "fr")
        return self(f"{key}.{'one' if singular else 'many'}", n=number, **values)

    @property
    def other_language(self) -> str:
        return LANGUAGES[LANGUAGES.index(self.language) - 1]

    def why_it_ended(self, error: ConnectionEnded, address: object = "") -> str:
        key = f"ended.{error.reason or error.code}"
        return self(key, address=address) if self.get(key, "") else str(error)

    def yes_no(self, value: bool) -> str:
        return self("rule_value.on" if value else "rule_value.off")

    def ordinal(self, number: int) -> str:
        if self.language == "fr":
            return f"{number}{'er' if number == 1 else 'e'}"
        last_digit = 0 if number % 100 in (11, 12, 13) else number % 10
        return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(last_digit, "th")

    def place(self, number: int) -> str:
        """Where someone finishes. In French, 1er would have to agree with them."""
        return self("unit.first") if number == 1 else self.ordinal(number)

    def decimal(self, number: float, places: int = 2) -> str:
        return f"{number:z.{places}f}".replace(".", "," if self.language == "fr" else ".")

    def signed(self, number: float) -> str:
        return ("+" if round(number, 1) > 0 else "") + self.decimal(number, 1)

    def percent(self, share: float) -> str:
        return self("unit.percent", n=round(100 * share))

    def seconds(self, number: float) -> str:
        figure = f"{number:g}".replace(".", "," if self.language == "fr" else ".")
        is_singular = number < 2 if self.language == "fr" else number == 1
        return self("unit.seconds.one" if is_singular else "unit.seconds.many", n=figure)

    def listed(self, items: Sequence[str]) -> str:
        """As in "Ana, Ben and Cléo"."""
        return self("card.and").join(filter(None, [", ".join(items[:-1]), *items[-1:]]))

    def turn_time(self, seconds: float | None) -> str:
        if seconds is None:
            return self.seconds(USUAL_TURN_TIME)
        return self.seconds(seconds) if seconds else self("room.no_limit")

    def rank(self, rank: int) -> str:
        """The rank as it is printed on a card."""
        return self("card.labels").split()[rank]

    def rank_name(self, rank: int) -> str:
        return self("card.names").split()[rank]

    def cards(self, cards: Iterable[Card]) -> str:
        """The cards' ranks, the way that they can be typed."""
        ranks = [RANK_OF[card] for card in cards]
        labels = (self.rank_name(r) if r == JOKER_RANK else self.rank(r) for r in ranks)
        return " ".join(labels) or self("card.pass")

    def labels(self, cards: Iterable[Card]) -> str:
        return " ".join(self.rank(RANK_OF[card]) for card in cards)

    def shown_cards(self, cards: Sequence[Card]) -> str:
        """The cards, so that no rank reads as a count: with suits, or else in words."""
        ranks = [RANK_OF[card] for card in cards]
        if self.face.shows_suits or not ranks:
            if ranks == [JOKER_RANK]:
                return self.cards(cards)
            signs = (self.labels([card]) + sign_of(card) for card in cards)
            return "\u00a0".join(signs) or self("card.pass")
        return self.cards_in_words(cards)

    def cards_in_words(self, cards: Iterable[Card]) -> str:
        """As in "a 4 and two kings"."""
        counts = Counter(RANK_OF[card] for card in cards)
        return self.listed([self.so_many(count, rank) for rank, count in counts.items()])

    def so_many(self, count: int | None, rank: int) -> str:
        """That many cards of the rank, up to the eight of two decks; or with no count, some."""
        if count == 1:
            return self("card.each").split(", ")[rank]
        several = self("card.several").split()[rank]
        if count is None:
            return self("card.some", several)
        numbers = dict(enumerate(self("card.numbers").split(), 2))
        return f"{numbers.get(count, count)} {several}"

    @property
    def reactions(self) -> list[str]:
        return self("chat.reactions").split(", ")

    def role(self, role: Role | None) -> str:
        return self(f"role.{role}") if role else ""

    def last_place(self, role_names: str) -> str:
        """The word that a key of ROLE_NAMES has for last place, whichever is in use."""
        return ROLE_NAMES.get(role_names, {}).get("Pigeon", "Pigeon")

    def short_role(self, role: Role) -> str:
        """The role's name in at most seven columns."""
        return self(f"short_role.{role}").replace("Trou du cul", "Trouduc")

    def level(self, level: str) -> str:
        return self.get(f"level.{level}", level)

    def code_named(self, section: str, codes: Iterable[str], typed: str) -> str | None:
        """The bot level or the door that was typed, by its code or in this language."""
        for code in codes:
            key = f"{section}.{code}"
            if fold(typed) in map(fold, (code, self(key), self.get(f"also_typed.{key}", code))):
                return code
        return None

    def illegal(self, error: IllegalPlay) -> str:
        """Why a play is refused, with the name of the house rule that it breaks, if any."""
        refusal = self(f"illegal.{error.reason}", count=error.count)
        if name := self.get(f"rule_name.{error.rule.partition('=')[0]}", ""):
            return self("rules.broken", refusal=refusal, name=name)
        return refusal

    def rules_error(self, error: RulesError) -> str:
        if self.language == "en":
            return str(error)
        return self(f"rules_error.{error.code}", **error.details)

    def os_error(self, error: OSError) -> str:
        code = errno.errorcode.get(error.errno or 0)
        return self.get(f"os_error.{code}", error.strerror or str(error))

    def cannot_write(self, path: object, error: OSError) -> str:
        remedy = self(
            "warn.no_room"
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            else "warn.no_right"
        )
        return f"{self('warn.cannot_write', path, self.os_error(error))} {remedy}"

    def rules_name(self, rules: Rules) -> str:
        return self(f"preset.{preset_name(rules) or 'custom'}")
