"""The installed fonts on which LuaLaTeX falls back, for any script."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

from book.project import BookError, call

VARIATIONS = "\ufe0e\ufe0f"  # invisible, like the characters of category Cf


@lru_cache(maxsize=None)
def fonts_with(character: str) -> frozenset[str]:
    pattern = f":outline=true:color=false:charset={ord(character):X}"
    return frozenset(call(["fc-list", "-f", "%{file}\n", pattern]).splitlines())


def files_for(text: str, source: str) -> list[str]:
    """Few enough that a word is set in one font, and between them every character."""
    left = {
        c
        for c in text
        if not c.isascii() and c not in VARIATIONS and unicodedata.category(c) != "Cf"
    }
    for character in sorted(left):
        if not fonts_with(character):
            raise BookError(
                f"{source} has the character {character} (U+{ord(character):04X}), "
                "which no installed font has. Debian's fonts-noto-core and "
                "fonts-noto-cjk have most scripts"
            )
    chosen = []
    while left:
        # A family's regular face has the shortest name.
        files = sorted(
            fonts_with(min(left)), key=lambda x: ("Regular" not in x, len(x), x)
        )
        chosen.append(max(files, key=lambda x: sum(x in fonts_with(c) for c in left)))
        left = {c for c in left if chosen[-1] not in fonts_with(c)}
    return chosen
