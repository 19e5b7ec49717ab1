"""The screens of finished matches: the history, an ending, a replay and a review."""
