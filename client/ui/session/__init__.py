"""A person at a table, in either face: their actions, questions, picks and guide."""
