"""The waiting room as lines, for `--plain`."""

from collections.abc import Iterator

from president.client.ui.narration.company import idle_at, setting_values, tell_rules
from president.client.ui.session.table_session import TableSession
from president.client.ui.words.rule_groups import rule_groups
from president.client.ui.words.rulebook import house_rules, rule_help
from president.rules import Rules


def table_notes(session: TableSession) -> list[str]:
    state, words = session.table.state, session.words
    notes = [words("rules.seeded")] if state.seeded else []
    if (target := session.table.evening.target) and session.table.in_match:
        notes.append(words("rules.target", points=words.count("unit.points", target)))
    if not (state.hints or session.guide.is_lesson):
        notes.append(words("hint.forbidden"))
    return notes


def rule_list(session: TableSession) -> Iterator[str]:
    """Each question, and under it its rules as they are typed. A script finds every rule here."""
    words, rules = session.words, session.table.evening.next_rules
    idle = idle_at(session.table)
    for group in rule_groups(words):
        yield group.question
        for rule in group.rules:
            value, choices = rule.value_in(rules), ", ".join(map(rule.spell, rule.values))
            help = words("plain.idle_rule") if rule.name in idle else rule_help(rule, rules, words)
            yield f"{rule.name}={rule.spell(value)} ({choices}). {help}"


class RoomLines:
    """Describes the whole waiting room the first time, and after that what has changed in it."""

    def __init__(self, session: TableSession) -> None:
        self._session = session
        self._told: list[str] = []
        self._rules_told: Rules | None = None
        self._has_offered = False

    def forget(self) -> None:
        self._told, self._rules_told = [], None

    def changes(self) -> list[str]:
        rules, words = self._session.table.state.rules, self._session.words
        if self._rules_told is None:
            rule_lines = house_rules(rules, len(self._session.table.names), words)
        else:
            rule_lines = tell_rules(self._rules_told, rules, words)
        settings, closing, told = self._settings(), self._closing(), self._told
        self._told, self._rules_told = [*settings, *closing], rules
        lines = [*settings, *(f"  {line}" for line in rule_lines), *closing]
        return [line for line in lines if line not in told]

    def new_offer(self) -> list[str]:
        """How to play as last time, once that is known."""
        last_time, had_offered = self._session.last_time, self._has_offered
        self._has_offered = last_time.is_on_offer
        if had_offered or not last_time.is_on_offer:
            return []
        return [f"{last_time.description} {self._session.words('plain.last_time')}"]

    def _settings(self) -> list[str]:
        table, words = self._session.table, self._session.words
        values = setting_values(table.state, table.evening, words)
        room = words(
            "plain.room",
            names=", ".join(filter(None, table.names)),
            seats=len(table.state.players),
            rounds=values["rounds"],
            bots=values["bots"],
            rules=words.rules_name(table.state.rules),
        )
        lines = [room]
        for name in ("target", "turn_time", "pace", "door", "hints", "last_place"):
            setting = words("news.setting", name=words(f"room.{name}"), value=values[name])
            lines.append(f"  {setting}")
        return lines

    def _closing(self) -> list[str]:
        table, words = self._session.table, self._session.words
        lines = table_notes(self._session)
        if table.is_owner:
            lines.append(words("plain.you_own"))
        elif table.evening.owner:
            lines.append(words("room.wait_for", name=table.evening.owner))
        return lines
