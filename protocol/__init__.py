"""The wire protocol, without sockets. docs/reference/protocol.md is its public description."""
