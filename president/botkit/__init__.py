"""Runs a bot, with no sockets: for the server, the client and the arena alike."""
