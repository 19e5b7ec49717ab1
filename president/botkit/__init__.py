"""Runs each bot in a process of its own, with no sockets: for a table and the arena alike."""
