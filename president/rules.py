"""House rules and presets. Flags, menus, the wire and the docs all follow from `Rules`."""

import difflib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, structs

from president.cards import RANKS, SUITS, Card

MIN_SEATS = 2
MAX_SEATS = 12
MAX_SEATS_ONE_DECK = 8
MIN_SEATS_TWO_DECKS = 6
HAND_FOR_TWO = 15
OPENING_CARDS = {"queen-of-hearts": "QH", "three-of-clubs": "3C"}

RuleValue = bool | int | str


class RulesError(ValueError):
    """Rules that cannot be played. `code` and `details` let a client word it in any language."""

    def __init__(self, code: str, message: str, **details: str | int) -> None:
        super().__init__(message.format(**details))
        self.code = code
        self.details = details


def _help(text: str, **by_value: str) -> Meta:
    return Meta(description=text, extra=by_value)


class Rules(Struct, frozen=True, rename="kebab"):
    """The rules of a table. The defaults are the classic game."""

    no_two_finish: Annotated[bool, _help("Going out on a 2 or a lone joker ranks you last.")] = (
        False
    )
    revolution: Annotated[bool, _help("Four cards in one play reverse the ranks.")] = False
    equal: Annotated[
        Literal["skip", "match", "plain", "forbidden"],
        _help(
            "What a play of equal rank does.",
            skip="An equal play skips the next player.",
            match="After an equal play, the next player matches it or passes.",
            plain="An equal play is allowed and does nothing.",
            forbidden="No equal plays: you must play higher.",
        ),
    ] = "skip"
    square: Annotated[
        Literal["off", "closes", "anytime"],
        _help(
            "What four cards of one rank in a row do (a carré).",
            off="Four of a rank in a row do nothing special.",
            closes="The fourth card of a rank in a row wins the trick.",
            anytime="Complete four of a rank, even out of turn, to win the trick.",
        ),
    ] = "off"
    pass_locks: Annotated[bool, _help("Once you pass, you are out of the trick.")] = False
    two_trumps: Annotated[bool, _help("A single 2 or joker beats a play of any size.")] = False
    free_return: Annotated[bool, _help("The Présidents choose what they give back.")] = False
    opener: Annotated[
        Literal["left", "queen-of-hearts", "three-of-clubs"],
        _help(
            "Who leads the first round.",
            left="The player on the dealer's left leads round 1.",
            queen_of_hearts="Whoever holds the queen of hearts leads round 1.",
            three_of_clubs="Whoever holds the 3 of clubs leads round 1.",
        ),
    ] = "left"
    president_leads: Annotated[bool, _help("The Président, not the Pigeon, leads a round.")] = False
    jokers: Annotated[Literal[0, 1, 2, 3, 4], _help("Jokers in each deck.")] = 2
    decks: Annotated[
        Literal[0, 1, 2], _help("One deck seats 2 to 8, two seat 6 to 12; auto picks.")
    ] = 0
    joker_is: Annotated[
        Literal["wild", "top", "trump"],
        _help(
            "What a joker is.",
            wild="A joker stands for any card.",
            top="Jokers are a rank of their own, above the 2.",
            trump="Jokers rank above the 2, and one answers a play of any size.",
        ),
    ] = "wild"
    top_open: Annotated[bool, _help("The top rank does not end the trick.")] = False
    more_cards: Annotated[
        Literal["off", "allowed", "beats"],
        _help(
            "Whether an answer may have more cards than the last play.",
            off="An answer has as many cards as the last play.",
            allowed="An answer may have more cards, if their rank is strong enough.",
            beats="More cards answer a play, whatever their rank.",
        ),
    ] = "off"
    opening_card: Annotated[bool, _help("Round 1 opens with the rank that chose its leader.")] = (
        False
    )
    drawn_roles: Annotated[bool, _help("The roles of round 1 are drawn by lot.")] = False
    seat_by_rank: Annotated[bool, _help("After each round, players sit by rank.")] = False
    exchange: Annotated[
        Literal["classic", "one", "none"],
        _help(
            "Who swaps cards after a deal.",
            classic="The Président and the Pigeon swap two cards, the Vices one.",
            one="The Président and the Pigeon swap one card, the Vices none.",
            none="Nobody swaps cards.",
        ),
    ] = "classic"
    even_deal: Annotated[bool, _help("All get as many cards, and the rest is set aside.")] = False

    def __post_init__(self) -> None:
        for rule, value in zip(HOUSE_RULES.values(), structs.astuple(self), strict=True):
            if type(value) is not type(rule.default) or value not in rule.values:
                structs.force_setattr(self, rule.field, rule.meant_by(value))

    def for_seats(self, seats: int) -> "Rules":
        """These rules with the number of decks settled, or RulesError if they don't fit."""
        if not MIN_SEATS <= seats <= MAX_SEATS:
            raise RulesError(
                "seats",
                "A table has {low} to {high} seats, not {seats}.",
                low=MIN_SEATS,
                high=MAX_SEATS,
                seats=seats,
            )
        if self.decks == 1 and seats > MAX_SEATS_ONE_DECK:
            raise RulesError(
                "one_deck",
                "One deck is too few cards for {seats} seats: use decks=2, or at most 8 seats.",
                seats=seats,
            )
        if self.decks == 2 and seats < MIN_SEATS_TWO_DECKS:
            raise RulesError(
                "two_decks",
                "Two decks are too many cards for {seats} seats: use decks=1, or at least 6 seats.",
                seats=seats,
            )
        if self.decks:
            return self
        return _with_decks(self, 2 if seats > MAX_SEATS_ONE_DECK else 1)

    def cards_set_aside(self, seats: int) -> int:
        """How many cards a deal leaves out of play, face down."""
        cards = self.for_seats(seats).decks * (len(RANKS) * len(SUITS) + self.jokers)
        if seats == 2:
            return cards - 2 * HAND_FOR_TWO
        return cards % seats if self.even_deal else 0

    def opener_card(self, round: int) -> Card | None:
        """The card whose holder leads this round, if a card decides that."""
        return OPENING_CARDS.get(self.opener) if round == 1 and not self.drawn_roles else None

    def opening_rank(self, round: int) -> int | None:
        """The rank that this round's first play must have, if any."""
        card = self.opener_card(round)
        return RANKS.index(card[0]) if card and self.opening_card else None


@lru_cache(maxsize=256)
def _with_decks(rules: Rules, decks: int) -> Rules:
    """Each deal asks for these, and new `Rules` check every one of their values."""
    return structs.replace(rules, decks=decks)


@dataclass(frozen=True)
class HouseRule:
    """One field of `Rules`, as flags and menus present it."""

    name: str
    field: str
    values: tuple[RuleValue, ...]
    default: RuleValue
    help: str
    value_help: dict[str, str]

    def value_in(self, rules: Rules) -> RuleValue:
        value: RuleValue = getattr(rules, self.field)
        return value

    def set_in(self, rules: Rules, value: RuleValue) -> Rules:
        return structs.replace(rules, **{self.field: value})

    def meant_by(self, value: object) -> RuleValue:
        """The value that a program means, as by 1 or None for a switch, or `RulesError`."""
        if isinstance(self.default, bool) and isinstance(value, int | None):
            return bool(value)
        for choice in self.values:
            if choice == value:
                return choice
        raise RulesError(
            "unknown",
            "{what} cannot be {typed}. The choices are: {choices}.",
            what=self.field,
            typed=f"{value!r:.40}",
            choices=", ".join(map(repr, self.values)),
        )

    def spell(self, value: RuleValue) -> str:
        """A value as it is typed after `NAME=`."""
        if isinstance(value, bool):
            return "on" if value else "off"
        return "auto" if self.name == "decks" and not value else str(value)


def _describe(field: Any) -> HouseRule:
    kind, meta = get_args(field.type)
    by_value = {value.replace("_", "-"): text for value, text in meta.extra.items()}
    values = (False, True) if kind is bool else get_args(kind)
    return HouseRule(
        field.encode_name, field.name, values, field.default, meta.description, by_value
    )


HOUSE_RULES = {field.encode_name: _describe(field) for field in structs.fields(Rules)}

PRESETS = {
    "classic": Rules(),
    "lycee": Rules(
        no_two_finish=True,
        revolution=True,
        equal="match",
        square="anytime",
        free_return=True,
        opener="queen-of-hearts",
        jokers=0,
    ),
    "english": Rules(
        equal="forbidden", free_return=True, president_leads=True, opener="three-of-clubs", jokers=0
    ),
}

_FRENCH_PRESETS = {"classique": "classic", "anglaise": "english"}
_SWITCH_WORDS = {
    **dict.fromkeys(("true", "yes", "oui", "1"), "on"),
    **dict.fromkeys(("false", "no", "non", "0"), "off"),
}


def preset_name(rules: Rules) -> str | None:
    """The preset that these rules are, whatever the number of decks."""
    plain = structs.replace(rules, decks=0)
    return next((name for name, preset in PRESETS.items() if preset == plain), None)


def rule_flags(rules: Rules) -> list[str]:
    """The `NAME=VALUE` texts that turn the classic rules into these."""
    return [
        f"{rule.name}={rule.spell(rule.value_in(rules))}"
        for rule in HOUSE_RULES.values()
        if rule.value_in(rules) != rule.default
    ]


def idle_rules(rules: Rules, seats: int, rounds: int | None = None) -> set[str]:
    """The names of the rules whose value changes nothing at this table, the others being as set.

    `RulesError` if the rules do not fit the seats.
    """
    has_roles = rounds != 1 or rules.drawn_roles
    is_idle = {
        "pass-locks": seats == 2,  # a pass ends the trick
        "free-return": not has_roles or rules.exchange == "none",
        "opener": rules.drawn_roles,
        "president-leads": not has_roles,
        "decks": not MIN_SEATS_TWO_DECKS <= seats <= MAX_SEATS_ONE_DECK,
        "joker-is": not rules.jokers,
        "opening-card": not rules.opener_card(1),
        "seat-by-rank": seats == 2 or rounds == 1,
        "exchange": not has_roles,
        "even-deal": not structs.replace(rules, even_deal=True).cards_set_aside(seats)
        or seats == 2,
    }
    return {name for name, idle in is_idle.items() if idle}


def parse_rules(preset: str = "classic", changes: Iterable[str] = ()) -> Rules:
    """A preset with `NAME[=VALUE]` changes, as people type them."""
    preset = _FRENCH_PRESETS.get(fold(preset), preset)
    rules = PRESETS[_choose("preset", preset, list(PRESETS))]
    chosen: dict[str, str] = {}
    if isinstance(changes, str):
        changes = [changes] if changes else []
    for change in changes:
        name, has_value, text = change.partition("=")
        rule = HOUSE_RULES[_choose("rule", name, list(HOUSE_RULES))]
        values = {rule.spell(value): value for value in rule.values}
        if isinstance(rule.default, bool):
            text = _SWITCH_WORDS.get(fold(text), text) if has_value else "on"
        elif not text.strip():
            raise RulesError(
                "needs_value",
                "The rule {name} needs a value: write {name}=VALUE with one of {choices}.",
                name=rule.name,
                choices=", ".join(values),
            )
        text = _choose(rule.name, text, list(values))
        if chosen.setdefault(rule.name, text) != text:
            raise RulesError(
                "contradiction",
                "The rule {name} cannot be both {first} and {second}: keep one.",
                name=rule.name,
                first=chosen[rule.name],
                second=text,
            )
        rules = rule.set_in(rules, values[text])
    return rules


def fold(text: str) -> str:
    """Typed text without its case, accents and stray spaces."""
    letters = unicodedata.normalize("NFD", text.lower().replace("_", " "))
    return "-".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def _choose(what: str, typed: str, choices: list[str]) -> str:
    folded = fold(typed)
    if folded in choices:
        return folded
    details = {"what": what, "typed": repr(typed), "choices": ", ".join(choices)}
    close = difflib.get_close_matches(folded, choices, n=1)
    if folded == "carre" and "square" in choices:
        close = ["square"]
    if close:
        message = "Unknown {what} {typed}. Did you mean {suggestion}? The choices are: {choices}."
        raise RulesError("suggestion", message, suggestion=close[0], **details)
    raise RulesError("unknown", "Unknown {what} {typed}. The choices are: {choices}.", **details)
