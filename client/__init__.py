"""A small async client for scripts. docs/bots/bots.md describes it; only these names are public."""

from president.client.client import Client, connect
from president.client.link.connection import ConnectionEnded
from president.client.link.reconnecting import Disconnected, Reconnected
from president.protocol.messages import Chat, Error, MatchOver, Offer, State, Turn

__all__ = [
    "Chat",
    "Client",
    "ConnectionEnded",
    "Disconnected",
    "Error",
    "MatchOver",
    "Offer",
    "Reconnected",
    "State",
    "Turn",
    "connect",
]
