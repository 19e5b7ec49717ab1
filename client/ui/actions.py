"""The plain client's commands that ask something of the table, most of them the owner's."""

from president.client.ui.session import Sitting
from president.protocol import limits
from president.protocol import messages as m
from president.rules import fold, parse_rules, rule_flags

YES = ("y", "yes", "o", "oui", "on")
NO = ("n", "no", "non", "off")


def switch(text: str, otherwise: bool) -> bool:
    return fold(text) in YES or (otherwise and fold(text) not in NO)


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 8 else None


def send_command(sitting: Sitting, command: str, rest: str) -> str | None:
    """Send the command, or say what is wrong with it. It may raise `RulesError`."""
    words, table, send = sitting.words, sitting.table, sitting.client.send
    number = _number(rest)
    everyone = {fold(name): name for name in (*table.names, *table.state.watchers)}
    seat, _, heir = rest.partition(" ")
    match command:
        case "start":
            send(m.Start())
        case "stop":
            send(m.Stop())
        case "ready":
            send(m.Ready())
        case "sit":
            send(m.Join())
        case "remove" if rest:
            send(m.Remove(everyone.get(fold(rest), rest)))
        case "give" if heir and 1 <= (_number(seat) or 0) <= len(table.names):
            send(m.GiveSeat(int(seat) - 1, everyone.get(fold(heir), heir)))
        case "seats" if number is not None:
            return sitting.configure(m.Configure(seats=number))
        case "rounds" if number is not None and number <= limits.MAX_ROUNDS:
            return sitting.configure(m.Configure(rounds=number))
        case "bots" if level := words.level_named(rest):
            return sitting.configure(m.Configure(bots=level))
        case "hints":
            return sitting.configure(m.Configure(hints=switch(rest, not table.state.hints)))
        case "preset" if rest:
            return sitting.configure(m.Configure(rules=parse_rules(rest)))
        case "rule" if rest:
            change = rest if "=" in rest else rest.replace(" ", "=", 1)
            name = fold(change.partition("=")[0])
            kept = [f for f in rule_flags(sitting.chosen_rules) if not f.startswith(f"{name}=")]
            return sitting.configure(m.Configure(rules=parse_rules("classic", [*kept, change])))
        case _:
            return words(f"usage.{command}")
    return None
