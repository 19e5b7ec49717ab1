"""The languages that the game speaks, and which of them a computer asks for."""

import locale
import os
import sys
from collections.abc import Mapping

LANGUAGES = ("en", "fr")
YES = ("y", "yes", "o", "oui", "on")
NO = ("n", "no", "non", "off")


def system_language(environment: Mapping[str, str] = os.environ) -> str:
    names = [environment.get(key, "") for key in ("LC_ALL", "LC_MESSAGES", "LANG")]
    name = next(filter(None, names), "")
    if name.partition(".")[0] not in ("C", "POSIX"):
        name = environment.get("LANGUAGE") or name
    if not name and sys.platform == "win32":
        name = locale.getlocale()[0] or ""
    return "fr" if name.lower().startswith("fr") else "en"
