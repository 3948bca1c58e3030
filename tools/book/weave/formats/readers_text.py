"""Set a reader's own Markdown and code with pdflatex, as text and in any script."""

from __future__ import annotations

import re
import unicodedata

from book.project import build_folder, call
from book.weave.formats import author

FILTER = "tools/pdf/answers.lua"


def fenced(text: str, kind: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text}\n{fence}"


def from_markdown(markdown: str) -> str:
    """A raw block for pandoc. CommonMark has no way to write LaTeX."""
    markdown = unicodedata.normalize("NFC", markdown)
    markdown = re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f]", "?", markdown)
    command = ["pandoc", "--from=commonmark+pipe_tables", "--to=latex"]
    command += [f"--lua-filter={FILTER}", "--top-level-division=chapter"]
    return fenced(call(command, markdown), "{=latex}")


def declare_characters(text: str, source: str) -> str:
    """LaTeX that puts a picture in the place of each character that it lacks."""
    commands, declared = ["set encoding utf8", "unset border; unset tics"], []
    for character in sorted(c for c in set(text) if not c.isascii()):
        code = f"{ord(character):04X}"
        wide = unicodedata.east_asian_width(character) in "WF"
        picture = rf"\raisebox{{-0.4em}}{{\includegraphics[height=1.5em]{{u{code}}}}}"
        picture += r"\allowbreak" if wide else ""  # these scripts have no spaces
        if unicodedata.category(character) == "Cf" or character in "\ufe0e\ufe0f":
            picture = ""  # these are invisible
        else:
            author.check(character, source)
        commands += [
            f"set terminal pdfcairo noenhanced size {0.5 if wide else 0.34},0.72 "
            'font "TeX Gyre Pagella,46"',
            f'set output "u{code}.pdf"',
            f'set label 1 "{author.octal(character)}" at screen 0.5, 0.48 center',
            "set margins 0, 0, 0, 0; plot [0:1][0:1] 2 notitle",
        ]
        # Past the Latin letters, LaTeX declares some that its fonts do not have.
        declaration = rf"\DeclareUnicodeCharacter{{{code}}}{{{picture}}}"
        known = rf"\ifcsname u8:\detokenize{{{character}}}\endcsname\else"
        latin = ord(character) < 0x250 or 0x2010 <= ord(character) <= 0x2026
        declared.append(rf"{known}{declaration}\fi" if latin else declaration)
    folder = build_folder() / "pdf"
    folder.mkdir(parents=True, exist_ok=True)
    call(["gnuplot", "-d"], "\n".join(commands) + "\n", cwd=folder)
    return "\n".join(declared)
