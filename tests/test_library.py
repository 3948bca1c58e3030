"""The library's functions, each against a reference of its own, on the simulator."""

import pytest
from conftest import BUILD, GPUSIM, ROOT, run

SOURCES = sorted((ROOT / "tests/library").glob("*.cu"))
ARCHIVE = BUILD / "lib/libparperf-sim.a"


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_a_function_keeps_its_contract_on_every_card(source, tmp_path):
    if not ARCHIVE.exists():
        pytest.skip("there is no simulator here")
    program = tmp_path / source.stem
    run(GPUSIM, source, f"-I{BUILD}/include", ARCHIVE, "-lgomp", "-o", program)
    for card in ("t4", "rtx4090", "h100"):
        assert run(program, env={"GPUSIM": f"--card {card}"}).stdout == "ok\n"
