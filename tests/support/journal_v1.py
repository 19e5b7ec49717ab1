"""A journal of version 1, as SQL, and the token of a seat in it."""

from pathlib import Path

VERSION_1 = Path(__file__).with_name("journal_v1.sql").read_text(encoding="utf-8")
ANAS_TOKEN = "18b9c18c82a350efd7656ab0c02639b75302572942751af6"
