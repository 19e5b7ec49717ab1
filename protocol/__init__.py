"""The wire protocol, without sockets. docs/protocol.md is its public description."""
