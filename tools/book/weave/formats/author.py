"""The names on a hand-in's first page."""

from __future__ import annotations

import os
import unicodedata

from book.project import BookError
from book.weave.formats import fonts

LONGEST = 400


def names() -> str:
    """AUTHOR, once it is known that it can be set; empty if there is none."""
    given = unicodedata.normalize("NFC", os.environ.get("AUTHOR", ""))
    given = " ".join(given.replace("\ufeff", "").split())
    if len(given) > LONGEST:
        raise BookError(f"AUTHOR is too long: it may have {LONGEST} characters")
    for character in given:
        if unicodedata.category(character) == "Cs":
            raise BookError("AUTHOR is not UTF-8 text")
        if unicodedata.category(character) == "Cc":
            raise BookError(f"AUTHOR has the control character U+{ord(character):04X}")
    fonts.fallbacks(given, "AUTHOR")
    return given
