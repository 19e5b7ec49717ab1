"""What a live table, a replay and practice are all made of: cards, felt, seats and panes."""
