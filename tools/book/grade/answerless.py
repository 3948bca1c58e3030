"""What a handout knows of the book's answers, which it does not have."""

from __future__ import annotations

import json
from functools import lru_cache
from pathlib import Path
from typing import Any, Sequence

from book.project import read_text

FACTS = Path("handout.json")


def is_handout() -> bool:
    return FACTS.exists()


@lru_cache(maxsize=None)
def facts_of(program: str, hole: str) -> dict[str, Any]:
    """Its `forbidden` names, its directive's `clauses`, and the rows of its `runs`."""
    found: dict[str, Any] = json.loads(read_text(FACTS))["holes"][program][hole]
    return found


def key_of(arguments: Sequence[str]) -> str:
    return " ".join(arguments)
