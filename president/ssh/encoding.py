"""Reads a client's text as its user meant it: in UTF-8, or else in Latin-1."""

import codecs

# The name of an error handler, for any codec's `errors`.
OR_LATIN_1 = "president-or-latin-1"


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    if isinstance(error, UnicodeDecodeError):
        # Windows' Latin-1, which also has œ, € and the curly apostrophe.
        return error.object[error.start : error.end].decode("cp1252", "replace"), error.end
    return codecs.replace_errors(error)  # type: ignore[return-value]


codecs.register_error(OR_LATIN_1, _as_latin_1)


def decode(raw: bytes) -> str:
    return raw.decode("utf-8", OR_LATIN_1)
