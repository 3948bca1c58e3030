"""The names on a hand-in's first page.

pdflatex knows few alphabets. gnuplot sets text with Pango, which shapes any script
and looks through the installed fonts for each character. So gnuplot sets the names,
and LaTeX places them as a picture whose text can still be searched.
"""

from __future__ import annotations

import os
import textwrap
import unicodedata

from book.project import BookError, build_folder, call

PICTURE = "names.pdf"
COLUMNS, MOST_LINES = 52, 8
LINE = 0.28  # inches
JOINERS = "\u200c\u200d"  # invisible, but part of how Persian and Hindi are spelt


def check(character: str, source: str = "AUTHOR") -> None:
    code = f"U+{ord(character):04X}"
    if unicodedata.category(character) == "Cs":
        raise BookError(f"{source} is not UTF-8 text")
    if unicodedata.category(character) == "Cc":
        raise BookError(f"{source} has the control character {code}")
    if character not in JOINERS and not call(["fc-list", f":charset={code[2:]}"]):
        raise BookError(
            f"{source} has the character {character} ({code}), which no installed "
            "font has. Debian's fonts-noto-core and fonts-noto-cjk have most scripts"
        )


def octal(text: str) -> str:
    """Only an octal escape is sure to be no command, macro or quote to gnuplot."""
    return "".join(f"\\{byte:03o}" for byte in text.encode())


def set_names() -> str:
    """The picture's file name in the PDF's folder; empty if there are no names."""
    names = unicodedata.normalize("NFC", os.environ.get("AUTHOR", ""))
    names = " ".join(names.replace("\ufeff", "").split())
    if not names:
        return ""
    wide = any(unicodedata.east_asian_width(c) in "WF" for c in names)
    lines = textwrap.wrap(names, COLUMNS * 4 // 7 if wide else COLUMNS)
    if len(lines) > MOST_LINES:
        raise BookError(f"AUTHOR is too long: it must fit on {MOST_LINES} lines")
    for character in dict.fromkeys(names):
        check(character)
    commands = [
        "set encoding utf8",
        f"set terminal pdfcairo noenhanced size 6.1,{LINE * len(lines):.2f} "
        'font "TeX Gyre Pagella,19"',
        f'set output "{PICTURE}"',
        "unset border; unset tics; unset key",
    ]
    for index, line in enumerate(lines):
        height = 1 - (index + 0.5) / len(lines)
        commands.append(f'set label "{octal(line)}" at screen 0, {height:.4f} left')
    folder = build_folder() / "pdf"
    folder.mkdir(parents=True, exist_ok=True)
    call(["gnuplot", "-d"], "\n".join([*commands, "plot [0:1][0:1] 2\n"]), cwd=folder)
    return PICTURE
