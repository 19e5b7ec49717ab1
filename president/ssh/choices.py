"""The words that a guest types after the address, and the command that brings them back."""

import re
import shlex

from msgspec import Struct

from president.client.ui.words.languages import LANGUAGES
from president.protocol.address import Address

_SWITCHES = ("practice", "watch", "plain", "ascii")
_TAKE_A_VALUE = ("table", "lang", "code")
_MOST_CHARS = 1000


class Choices(Struct):
    """What the words ask for. Each does what the flag of that name does in `join`.

    `practice` is the command of that name, in place of a seat.
    """

    table: str | None = None
    lang: str | None = None
    code: str | None = None
    practice: bool = False
    watch: bool = False
    plain: bool = False
    ascii: bool = False


def read_choices(command: str) -> Choices:
    """The choices in the words, or ValueError. Dashes are optional, as ssh may take them."""
    choices = Choices()
    typed = iter(_split(command[:_MOST_CHARS]))
    for word in typed:
        name, equals, value = word.removeprefix("--").partition("=")
        name = name.lower()
        if name in _SWITCHES and not equals:
            setattr(choices, name, True)
        elif name in _TAKE_A_VALUE and (value := value or next(typed, "")):
            setattr(choices, name, value.lower() if name == "lang" else value)
        elif word != "--":
            raise ValueError(word)
    if choices.lang not in (None, *LANGUAGES):
        raise ValueError(choices.lang)
    return choices


def _split(command: str) -> list[str]:
    """Its words as a shell would find them, except that the apostrophe of "l'été" is a letter."""
    hidden = re.sub(r"(?<=\w)'(?=\w)", "\0", command)
    return [word.replace("\0", "'") for word in shlex.split(hidden)]


def ssh_command(name: str, address: Address, choices: Choices, *, needs_terminal: bool) -> str:
    words = [switch for switch in _SWITCHES if getattr(choices, switch)]
    if choices.table:
        # Quoted twice, since the guest's shell takes one pair of quotes off.
        has_only_words = re.fullmatch(r"\w+(['-]\w+)*", choices.table)
        words += ["table", choices.table if has_only_words else shlex.quote(choices.table)]
    if choices.lang:
        words += ["lang", choices.lang]
    if choices.code:
        words += ["code", choices.code]
    start = ["ssh", "-t"] if words and needs_terminal else ["ssh"]
    user = name.replace("'", "’")  # OpenSSH refuses a straight one
    command = [*start, "-p", str(address.port), f"{user}@{address.host}", *words]
    return " ".join(map(_quoted, command))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w@.:-]+", word):
        return word
    # Every system's shell understands double quotes, but a Unix one acts on these within them.
    return shlex.quote(word) if re.search(r'[$`"\\!]', word) else f'"{word}"'
