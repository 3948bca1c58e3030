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


def script_of(character: str) -> str:
    """From Hebrew to Khmer a letter's shape may depend on its neighbours."""
    shaped = 0x590 <= ord(character) < 0x1800
    return unicodedata.name(character, "dflt").split()[0].lower() if shaped else "dflt"


def covering(characters: set[str]) -> list[str]:
    """Few fonts, so that a word is set in one, and between them every character."""
    chosen, left = [], characters
    while left:
        files = sorted(fonts_with(min(left)), key=plainest_first)
        chosen.append(max(files, key=lambda x: sum(x in fonts_with(c) for c in left)))
        left = {c for c in left if chosen[-1] not in fonts_with(c)}
    return chosen


def plainest_first(file: str) -> tuple[bool, int, str]:
    return "Regular" not in file, len(file), file


def fallbacks(text: str, source: str) -> list[str]:
    """Requests for luaotfload. The first font that has a character will set it."""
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
    return [
        f"[{file}]:mode=harf;script={script};"
        for script in sorted({*map(script_of, left)}, key=lambda x: (x == "dflt", x))
        for file in covering({c for c in left if script_of(c) == script})
    ]
