"""The screens of a finished match: its ending, its replay and its review."""
