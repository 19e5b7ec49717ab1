"""A player's way back to their seat, at the same host or at a new one."""
