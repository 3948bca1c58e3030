"""Entry point: `python3 -m book COMMAND`, with settings in the environment."""

from __future__ import annotations

import io
import signal
import sys
from importlib import import_module

from .project import BookError

# Each command's module, function and arguments. Every make starts with one of
# these, so only the module that is needed is loaded.
COMMANDS: dict[str, tuple[object, ...]] = {
    "tangle": ("tangle", "tangle"),
    "sources": ("tangle", "prepare_sources"),
    "format": ("formatter", "format_chapters"),
    "run": ("run", "run_experiments"),
    "profile": ("run", "run_experiments", ("simulator", "ncu", "estimate")),
    "check": ("run", "check_programs", "--check"),
    "check-large": ("run", "check_programs", "--check-large"),
    "stale": ("run", "list_stale"),
    "pack": ("run", "pack_results"),
    "report": ("report", "write_book"),
    "names": ("author", "set_names"),
    "figures": ("report", "write_figures"),
    "html": ("report", "write_html"),
    "dist": ("ship", "write_tarball"),
    "install": ("ship", "install"),
    "uninstall": ("ship", "uninstall"),
    "exercise": ("exercise", "write_exercise"),
    "grade": ("classroom", "grade"),
    "handin": ("handin", "write_handin"),
}


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0] not in COMMANDS:
        print(f"usage: python3 -m book {'|'.join(COMMANDS)}", file=sys.stderr)
        return 2
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores one
            signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a locale may have no "µ"
        sys.stdout.reconfigure(errors="replace")
    module, function, *given = COMMANDS[arguments[0]]
    try:
        getattr(import_module(f"book.{module}"), str(function))(*given)
    except (BookError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        return 130
    return 0


sys.exit(main(sys.argv[1:]))
