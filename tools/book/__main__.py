"""Entry point: `python3 -m book COMMAND`, with settings in the environment."""

from __future__ import annotations

import io
import signal
import sys
from importlib import import_module

from book.project import BookError

# Each command's module, function and arguments. Every make starts with one of
# these, so only the module that is needed is loaded.
COMMANDS: dict[str, tuple[object, ...]] = {
    "tangle": ("tangle.tangled", "tangle"),
    "sources": ("tangle.tangled", "prepare_sources"),
    "format": ("tangle.formatter", "format_chapters"),
    "run": ("run.experiments", "run_experiments"),
    "profile": ("run.experiments", "run_experiments", ("simulator", "ncu", "estimate")),
    "check": ("run.experiments", "check_programs", "--check"),
    "check-large": ("run.experiments", "check_programs", "--check-large"),
    "calibrate": ("calibrate.command", "calibrate"),
    "stale": ("run.experiments", "list_stale"),
    "pack": ("run.experiments", "pack_results"),
    "report": ("weave.report", "write_book"),
    "names": ("weave.formats.author", "names"),
    "figures": ("weave.report", "write_figures"),
    "html": ("weave.report", "write_html"),
    "dist": ("ship.release", "write_tarball"),
    "install": ("ship.release", "install"),
    "uninstall": ("ship.release", "uninstall"),
    "exercise": ("grade.exercise", "write_exercise"),
    "grade": ("grade.classroom", "grade"),
    "handin": ("grade.handin", "write_handin"),
    "handout": ("ship.handout", "write_handout"),
    "autograder": ("ship.autograder", "write_autograder"),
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
