"""The journal: every deal and move of every match, in SQLite. docs/files.md has its format."""
