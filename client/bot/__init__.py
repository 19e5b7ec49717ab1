"""A bot at a table: its seat, its supervisor, and the files that keep its faults."""
