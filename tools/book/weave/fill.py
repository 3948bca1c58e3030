"""Evaluate a chapter's Python, and its `{{...}}`, against one machine's results.

Both are trusted as the chapter's C is. Results files are only ever data to them.
"""

from __future__ import annotations

import ast
import builtins
import re
from dataclasses import is_dataclass
from typing import Any, Dict

from book import names
from book.weave import tables

DIRECTIVE = re.compile(r"\{\{(.+?)\}\}", re.DOTALL)


class Namespace(Dict[str, Any]):
    """To use a name that could not be worked out is to meet its error again."""

    def __init__(self) -> None:
        super().__init__({name: getattr(names, name) for name in names.__all__})
        self.update(__builtins__=builtins, __name__="chapter")
        self.failed: dict[str, Exception] = {}

    def __missing__(self, name: str) -> Any:
        raise self.failed.get(name, KeyError(name))

    def lose(self, name: str, error: Exception) -> None:
        self.pop(name, None)
        self.failed[name] = error


def assigned(node: ast.AST) -> set[str]:
    """The names that a statement gives a value to, or changes the value of."""
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return {node.name}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    if isinstance(node, (ast.comprehension, ast.Lambda)):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in assigned(child)}


class Filler:
    """The names that one chapter has defined, for one machine."""

    def __init__(self, program: str, machine: str) -> None:
        self.reading = program, machine
        self.names = Namespace()

    def execute(self, statement: ast.stmt) -> Exception | None:
        """Run one statement of the chapter's Python, and return what stopped it."""
        names.READING.set(self.reading)
        try:
            exec(compile(ast.Module([statement], []), "<chapter>", "exec"), self.names)
        except Exception as error:
            for name in assigned(statement):
                self.names.lose(name, error)
            return error
        return None

    def evaluate(self, expression: str) -> Any:
        names.READING.set(self.reading)
        return eval(compile(f"({expression})", "<chapter>", "eval"), self.names)

    def directive(self, source: str) -> Any:
        """The value of one `{{...}}`. A `let` defines a name and prints nothing."""
        let = re.fullmatch(r"\s*let\s+(\w+)\s*=(.*)", source, re.DOTALL)
        if not let:
            found = self.evaluate(source)
            return found if is_dataclass(found) else tables.show(found)
        try:
            self.names[let[1]] = self.evaluate(let[2])
        except Exception as error:
            self.names.lose(let[1], error)
            raise
        return ""

    def paragraph(self, source: str) -> list[Any]:
        """Text and values in turn, with an exception in place of any that failed."""
        pieces: list[Any] = DIRECTIVE.split(source)
        for index in range(1, len(pieces), 2):
            try:
                pieces[index] = self.directive(pieces[index])
            except Exception as error:
                pieces[index] = error
        return pieces
