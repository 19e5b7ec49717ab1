"""The line to a server: finding it, dialing it, and dialing again."""
