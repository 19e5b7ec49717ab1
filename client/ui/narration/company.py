"""Puts what changes around the cards into sentences: the company, pauses and settings."""

from collections.abc import Iterator
from typing import NamedTuple

from president.client.model import TableModel
from president.client.ui.narration.play import Line, tell_events
from president.client.ui.words import Words
from president.client.ui.words.dates import date_in_a_sentence
from president.client.ui.words.rulebook import rule_help, rule_setting, rules_that_differ
from president.events import Event, Played, RoundOver
from president.protocol import messages as m
from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.rules import Rules, RulesError, idle_rules
from president.scores.identity import HostChange
from president.scores.match_standings import match_standings
from president.scores.sheet import Sheet


class Seen(NamedTuple):
    """A table as it was last told of."""

    state: m.State
    evening: m.Evening
    history: list[Event]  # the model replaces this list at each `state`
    rounds: int

    @classmethod
    def of(cls, table: TableModel) -> "Seen":
        return cls(table.state, table.evening, table.history, table.sheet.round)


def tell_changes(before: Seen, table: TableModel, words: Words) -> Iterator[Line]:
    """What a `state` has changed."""
    yield from _tell_company(before, table, words)
    was, now = before.evening, table.evening
    same_host = _hosts(was) == _hosts(now)
    if same_host and was.handing_over != now.handing_over:
        yield from _tell_handover(was.handing_over, now.handing_over, words)
    if now.owner and was.owner not in (None, now.owner) and same_host:
        yield Line(words("presence.owner", name=now.owner))
    if table.in_match and was.match == now.match:
        yield from (Line(text, "setting") for text in tell_settings(before, table, words))
        yield from _tell_next_rules(was.next_rules, now.next_rules, words)
    if now.paused and now.paused != was.paused:
        yield Line(" ".join(pause_notes(table, words)), "pause")
    elif _gathered_more(before, table) and table.missing:
        yield Line(words("pause.missing", names=", ".join(table.missing)), "pause")
    elif was.paused and table.phase == "playing" and same_host:
        yield Line(words("pause.over"))


def _hosts(evening: m.Evening) -> tuple[HostChange, ...]:
    return evening.match.hosts if evening.match else ()


def tell_new_host(table: TableModel, words: Words, *, just_now: bool) -> Iterator[Line]:
    match, hosts = table.evening.match, _hosts(table.evening)
    is_fresh = (
        match and hosts and (hosts[-1].number, hosts[-1].round) == (match.number, table.sheet.round)
    )
    is_resumed = table.is_gathering and table.history
    if just_now or (is_fresh and not is_resumed):
        name = clean(hosts[-1].name, NAME_CHARS) if hosts else ""
        if name == table.name:
            whose = "here"
        else:
            whose = "there" if name else "back"
        text = words(f"handover.{whose}", name=name)
        if is_fresh and hosts[-1].dealt_again:
            text += " " + words("handover.dealt_again", n=table.sheet.round + 1)
        yield Line(text, "warning")


def _tell_handover(
    was: m.HandingOver | None, now: m.HandingOver | None, words: Words
) -> Iterator[Line]:
    if now and words.get(f"handover.{now.stage}", ""):
        yield Line(words(f"handover.{now.stage}", name=now.heir, host=now.host))
    elif was and not now:
        yield Line(words("handover.dropped", name=was.heir), "warning")


def _gathered_more(before: Seen, table: TableModel) -> bool:
    was_missing = [player.name for player in before.state.players if player.status == "away"]
    return table.is_gathering and was_missing != table.missing


def _tell_company(before: Seen, table: TableModel, words: Words) -> Iterator[Line]:
    held = ("present", "away", "covered", "idle")
    were = {p.name: p.status for p in before.state.players if p.status in held}
    are = {p.name: p.status for p in table.state.players if p.status in held}
    waited = {entry.name: entry.why for entry in before.evening.waiting}
    wait = {entry.name: entry.why for entry in table.evening.waiting}
    for name in [
        *were,
        *(name for name, why in waited.items() if why != "door" and name not in were),
    ]:
        if name not in are and name not in wait:
            yield Line(words("presence.left", name=name))
    for name, status in are.items():
        if name not in were:
            yield Line(words("presence.joined", name=name))
        elif status == "away" and _hosts(before.evening) != _hosts(table.evening):
            pass  # they are on their way to the new host
        elif status != were[name]:
            yield Line(words(f"presence.{status}", name=name))
        elif waited.get(name) == "sitting_out" and name not in wait:
            yield Line(words("presence.plays_on", name=name))
    for entry in table.evening.waiting:
        if waited.get(entry.name) != entry.why and (note := waiting_note(entry, table, words)):
            yield Line(note)
    for name in table.state.watchers:
        if name not in before.state.watchers and name not in wait:
            yield Line(words("presence.watching", name=name), "quiet")


def waiting_note(entry: m.Waiting, table: TableModel, words: Words) -> str:
    why = "next_match" if entry.why == "next_deal" and not table.in_match else entry.why
    whose = "waiting_you" if entry.name == table.name else "waiting"
    if why == "next_deal" and entry.name not in (table.name, *table.state.watchers):
        why = "away"
    keys = [f"{whose}.{why}"]
    if (why == "door" and table.is_owner) or (why, whose) == ("sitting_out", "waiting_you"):
        keys.append(f"how_{words.face.name}.{why}")
    return " ".join(words(key, name=entry.name) for key in keys if words.get(key, ""))


def pause_notes(table: TableModel, words: Words) -> list[str]:
    """Why the table is paused, then how this player can end that, or who can."""
    evening = table.evening
    if not (paused := evening.paused) or not words.get(f"pause.{paused.why}", ""):
        return [words("pause.deserted")]
    date = date_in_a_sentence(evening.match.started, words) if evening.match else ""
    notes = [words(f"pause.{paused.why}", name=paused.by, date=date, n=table.sheet.round)]
    if table.is_gathering and table.sheet.round:
        notes.append(words("pause.totals", totals=totals_in_brief(table.sheet)))
    if table.is_gathering and table.missing:
        notes.append(words("pause.missing", names=", ".join(table.missing)))
    how = f"how_{words.face.name}.{'gathering' if table.is_gathering else paused.why}"
    if words.get(how, "") and may_resume(table):
        notes.append(words(how))
    elif paused.by or table.is_gathering:
        names = dict.fromkeys(filter(None, (paused.by, evening.owner)))
        notes.append(words("pause.who_resumes", names=words("pause.or").join(names)))
        if table.is_gathering and not table.is_member and _is_forsaken(table):
            notes.append(words("pause.nobody_back"))
    return notes


def _is_forsaken(table: TableModel) -> bool:
    """Whether neither the owner nor any player is here, as when they have finished elsewhere."""
    is_attended = any(player.status in ("present", "idle") for player in table.state.players)
    return not is_attended and table.evening.owner not in table.state.watchers


def is_last_round(table: TableModel) -> bool:
    """Whether the match ends with the round in play."""
    return table.in_match and not table.result and table.state.rounds == table.round


def target_note(table: TableModel, words: Words) -> str:
    """Who would reach the target by winning the round in play, if anyone."""
    target = table.evening.target
    if not (target and table.in_match and table.history) or table.result:
        return ""
    needed = target - (len(table.names) - 1)
    names = [name for name in table.names if table.sheet.row(name).points >= needed]
    if not names:
        return ""
    points = words.count("unit.points", target)
    return words.count("news.near_target", len(names), names=", ".join(names), points=points)


def may_resume(table: TableModel) -> bool:
    evening, paused = table.evening, table.evening.paused
    if paused is None or paused.why == "moving" or not table.is_member:
        return False
    present = [p.name for p in table.state.players if p.status in ("present", "idle")]
    unowned = evening.fixed or evening.owner not in (*present, *table.state.watchers)
    return unowned or table.is_owner or paused.by == table.name or paused.why == "idle"


def idle_at(table: TableModel) -> set[str]:
    """The names of the rules that would change nothing at this table."""
    try:
        return idle_rules(table.evening.next_rules, len(table.names), table.state.rounds)
    except RulesError:  # they are for seats that the next deal has yet to make
        return set()


def target_value(target: int | None, words: Words) -> str:
    return words.count("unit.points", target) if target else words("room.no_target")


def setting_values(state: m.State, evening: m.Evening, words: Words) -> dict[str, str]:
    """Each setting that the owner can change during a match, but for the rules, in words."""
    return {
        "turn_time": words.turn_time(evening.turn_time),
        "pace": words.seconds(state.pace),
        "bots": words.level(state.bots),
        "door": words.get(f"door.{evening.door}", evening.door),
        "rounds": str(state.rounds or words("room.no_limit")),
        "target": target_value(evening.target, words),
        "hints": words.yes_no(state.hints),
        "last_place": words.last_place(evening.last_place),
    }


def tell_settings(before: Seen, table: TableModel, words: Words) -> Iterator[str]:
    """A sentence for each setting that has changed, but for the rules."""
    was = setting_values(before.state, before.evening, words)
    for name, value in setting_values(table.state, table.evening, words).items():
        if value != was[name] and not (name == "rounds" and is_last_round(table)):
            yield words("news.setting", name=words(f"room.{name}"), value=value)


def tell_rules(was: Rules, now: Rules, words: Words) -> list[str]:
    """A sentence for each rule that has changed, and none for the others."""
    lines = []
    for rule in rules_that_differ(was, now):
        line = rule_setting(rule, now, words)
        # A switch's help says what it does when it is on, and a number needs none.
        if rule.value_help or rule.value_in(now) is True:
            line += f" {rule_help(rule, now, words)}"
        lines.append(line)
    return lines


def _tell_next_rules(was: Rules, now: Rules, words: Words) -> Iterator[Line]:
    changes = tell_rules(was, now, words)
    if len(changes) == 1:
        yield Line(words("news.next_rule", change=changes[0]), "setting")
    elif changes:
        yield from (Line(rule_setting(rule, now, words)) for rule in rules_that_differ(was, now))
        yield Line(words("news.next_rules", rules=words.rules_name(now)), "setting")


def tell_missed(before: Seen, table: TableModel, words: Words, sent_a_move: bool) -> Iterator[Line]:
    """What was played while our link was down. Our last move may have arrived after all."""
    if _hosts(before.evening) != _hosts(table.evening):
        yield from tell_new_host(table, words, just_now=True)
    same_match = before.evening.match == table.evening.match
    same_round = same_match and before.history[:1] == table.history[:1]
    missed = table.history[len(before.history) :] if same_round else table.history
    unseen = table.sheet.round - before.rounds
    if any(isinstance(event, RoundOver) for event in missed):
        unseen -= 1  # its own event tells of it
    if same_match and unseen > 0:
        rankings = table.rankings[:-1] if table.result else table.rankings
        for ranking in rankings[-unseen:]:
            yield Line(words("news.round_over", first=ranking[0], last=ranking[-1]))
    yield from tell_events(missed, table, words)
    ours = sum(isinstance(event, Played) and event.seat == table.seat for event in missed)
    if ours > int(sent_a_move) or (table.seat is not None and same_match and unseen > 1):
        yield Line(words("news.played_for"), "warning")


def totals_in_brief(sheet: Sheet) -> str:
    return ", ".join(
        f"{row.name} {row.points}" for _, row, *_ in match_standings(sheet) if row.rounds
    )
