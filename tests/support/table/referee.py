"""What a simulated table knows, and what each of its people may know."""

import re

import msgspec

from president.cards import sort_cards
from president.server.table.snapshots import state_for

CARD = re.compile("[3-9TJQKA2][CDHS]|XX")
PAIRS = {
    "classic": (("president", "pigeon", 2), ("vice_president", "vice_pigeon", 1)),
    "one": (("president", "pigeon", 1),),
    "none": (),
}


def cards_in(value):
    """Every card in any field of a decoded message."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return {card for item in value for card in cards_in(item)}
    return {value} if isinstance(value, str) and CARD.fullmatch(value) else set()


def all_that_is_known(stage):
    """A server's whole state, but for its limits on rates."""
    lobby, tables = stage.lobby, []
    for table in lobby.tables.values():
        state = table.state
        game, live = state.game, (state.pause.cause, state.pause.gathering, state.handover.plan)
        round = game and (game.step, game.record, game.clock.deadline())
        tables.append((table.company, live, round, list(table.attendance.players)))
    players = [(p.member, p.seat, p.grace_is_over, bool(p.link)) for p in lobby._players.values()]
    return msgspec.msgpack.encode((tables, players, stage.db.total_changes))


def seen_apart_from_links(table):
    """Each member's `state`, less all that depends on who is connected."""
    states = {}
    for player in table.attendance.members:
        state = msgspec.to_builtins(state_for(player, table.state))
        evening = state["evening"]
        for seat in state["players"]:
            seat["status"] = seat["status"] in ("bot", "left") and seat["status"]
        state["acting"] = state["acting"] and (state["acting"]["seat"], state["acting"]["kind"])
        state["phase"] = state["phase"].replace("paused", "playing")
        evening["paused"] = table.company.paused_by
        evening["owner"] = table.company.founder
        waits = [entry for entry in evening["waiting"] if entry["why"] != "door"]
        evening["waiting"] = [(entry["name"], entry["why"] == "sitting_out") for entry in waits]
        del state["watchers"], state["owner"], evening["can_host"], evening["handing_over"]
        states[player.name] = state
    return states


class Referee:
    """Works out from the deal and the moves, not from the server's filter, who may know what."""

    def __init__(self, record):
        self.record, self.dealt_to = record, record.lineup.names
        hands, roles = record.deal.hands, record.lineup.roles
        self.known = {seat: set(hand) for seat, hand in enumerate(hands)} | {None: set()}
        self.public = set()
        self.receivers = []  # of the gifts that are yet to be chosen
        self.followed = 0
        for high, low, size in PAIRS[record.lineup.rules.exchange]:
            if high in roles:
                high, low = roles.index(high), roles.index(low)
                self.known[high].update(sort_cards(hands[low])[-size:])
                if record.lineup.rules.free_return:
                    self.receivers.append(low)
                else:
                    self.known[low].update(sort_cards(hands[high])[:size])
        self.gifts = len(self.receivers)

    def catch_up(self):
        for _, cards in self.record.moves[self.followed :]:
            (self.known[self.receivers.pop(0)] if self.receivers else self.public).update(cards)
        self.followed = len(self.record.moves)
        hands = self.record.deal.hands
        left = [len(hand) for hand in hands]
        for seat, cards in self.record.moves[self.gifts :]:
            left[seat] -= len(cards)
        if sum(map(bool, left)) <= 1:  # the round is over, and its last hand is shown
            self.public.update(card for hand in hands for card in hand)

    def check_cards(self, name, seat, may_take_cards, fields):
        if not may_take_cards:
            seat = self.dealt_to.index(name) if name in self.dealt_to else None
        hidden = cards_in(fields) - self.public - self.known[seat]
        assert not hidden, f"{name} was shown {fields}"
