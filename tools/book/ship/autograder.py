"""`make autograder`: one exercise or assignment, as a zip for Gradescope."""

from __future__ import annotations

import zipfile
from pathlib import Path

from book.grade.assignments import ASSIGNMENTS, COMMON, HIDDEN, assignment_named
from book.grade.exercise import chosen_exercise
from book.project import (
    CHAPTERS,
    TANGLED,
    build_folder,
    files_under,
    read_text,
    replacing,
)
from book.ship.handout import tool_files

SCRIPTS = Path("tools/gradescope")


def write_autograder() -> None:
    name = chosen_exercise()
    ours = [
        *tool_files(),
        *(x for y in (CHAPTERS, TANGLED, COMMON) for x in files_under(y)),
    ]
    files = {path: path for path in ours}
    if task := assignment_named(name):
        for path in [*task.public_files, *files_under(task.folder / HIDDEN)]:
            files[ASSIGNMENTS / name / path.relative_to(task.folder)] = path
    archive = build_folder() / f"autograder-{name}.zip"
    with replacing(archive) as partial:
        with zipfile.ZipFile(
            partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as zipped:
            for script in ("setup.sh", "run_autograder"):
                info = zipfile.ZipInfo(script)
                info.external_attr = 0o100755 << 16
                zipped.writestr(info, read_text(SCRIPTS / script))
            zipped.writestr("name", f"{name}\n")
            for place, path in files.items():
                zipped.write(path, f"book/{place}")
    print(f"wrote {archive}. It holds solutions, so give it only to Gradescope")
