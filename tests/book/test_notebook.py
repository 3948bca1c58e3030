"""colab.ipynb goes from an archive to a ladder, a figure and a grade."""

import json
import os
import re
import tarfile

import pytest
from book.ship.release import SHIPPED
from conftest import ENVIRONMENT, ROOT

ANSWER = """
    if (i0 + y < n && j0 + x < n)
        tile[y][x] = conjugate(in[(i0 + y) * n + j0 + x]);
    __syncthreads();
    if (j0 + y < n && i0 + x < n)
        out[(j0 + y) * n + i0 + x] = tile[x][y];
"""


def test_the_notebooks_cells_run_from_nothing(tmp_path, monkeypatch):
    reason = "Jupyter is not installed (make setup EXTRAS=1)"
    nbclient = pytest.importorskip("nbclient", reason=reason)
    nbformat = pytest.importorskip("nbformat", reason=reason)
    archive = tmp_path / "it's here.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        for name in SHIPPED:
            tar.add(ROOT / name, f"project/{name}")
        if (ROOT / ".toolkit").exists():  # or setup would fetch the compiler again
            link = tarfile.TarInfo("project/.toolkit")
            link.type, link.linkname = tarfile.SYMTYPE, str(ROOT / ".toolkit")
            tar.addfile(link)
    notebook = nbformat.read(ROOT / "colab.ipynb", as_version=4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    source = f"SOURCE = {json.dumps(str(archive))}"
    cells[0].source = cells[0].source.replace('SOURCE = ""', source)
    second_try = f"fill('tile', {ANSWER!r})\n{cells[-1].source.splitlines()[-1]}"
    cells.append(nbformat.v4.new_code_cell(second_try))
    notebook.cells.append(cells[-1])
    for name in set(os.environ) - set(ENVIRONMENT):
        monkeypatch.delenv(name)

    nbclient.execute(notebook, cwd=str(tmp_path), timeout=900)

    said = ["".join(each.get("text", "") for each in cell.outputs) for cell in cells]
    _, _, ladder, caption, _, first, second = (" ".join(x.split()) for x in said)
    rates = re.findall(r"cpu_\w+ 2048 ([\d.]+) ", ladder)
    assert len(rates) > 1 and min(map(float, rates)) > 0
    assert ("reference H100's" in caption) != bool(re.search(r"gpu_naive 4096", ladder))
    assert "gpu_padded" in cells[3].outputs[-1].data["image/svg+xml"]
    assert "right yes" in first and "The stores do not coalesce" in first
    assert "0 of 2 holes passed" in first and "1 of 2 holes passed" in second
