"""The journal: every deal and move of every match, in SQLite.

docs/reference/files.md has its format.
"""
