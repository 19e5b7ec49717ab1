"""Guests with nothing installed: their `ssh` is a terminal, and their client runs on the host."""
