"""gpusim's instructions give the results that were recorded on an H100 or an H200.

Each NAME.txt in tests/gpusim/recorded is what NAME.cu printed there, built by
nvcc -std=c++17 -gencode=arch=compute_90a,code=sm_90a. To find the operands behind
a digest that differs, run the program with --all on both.
"""

import pytest
from conftest import GPUSIM, ROOT, run, suits_the_toolkit

FOLDER = ROOT / "tests/gpusim/recorded"
INEXACT = {"approximate", "edges", "textures"}
EXACT = sorted({path.stem for path in FOLDER.glob("*.cu")} - INEXACT)


def both(name):
    if not suits_the_toolkit(FOLDER / f"{name}.cu"):
        pytest.skip("it needs a newer CUDA")
    simulated = run(GPUSIM, "-std=c++17", f"{name}.cu", cwd=FOLDER).stdout
    return [
        {line.split()[0]: line.split()[1:] for line in text.splitlines()}
        for text in (simulated, (FOLDER / f"{name}.txt").read_text())
    ]


@pytest.mark.parametrize("name", EXACT)
def test_results_are_the_same_bit_for_bit(name):
    simulated, recorded = both(name)
    assert len(recorded) > 50 and simulated == recorded


def test_texels_are_the_same_and_their_blends_are_close():
    """A card blends with weights of eight bits, and the values span 1500."""
    simulated, recorded = both("textures")
    assert len(recorded) > 50 and list(simulated) == list(recorded)
    for name, values in recorded.items():
        near = 0 if "blend" not in name else 1500 / 512 if "f32" in name else 2e-4
        expected = pytest.approx(list(map(float, values)), rel=0, abs=near)
        assert list(map(float, simulated[name])) == expected, name


def tolerance(name):
    """Relative: the accuracy that PTX promises, or a few units in the last place."""
    for part, bits in [("bf16", 7), ("f16", 9), ("tanh.", 10), ("ftz.f64", 19)]:
        if part in name:
            return 2.0**-bits
    if name.startswith(("__", "sin.", "cos.", "lg2.")):
        return 2.0**-18
    stem = name.split("/")[0]
    single = "f32" in name or (stem.endswith("f") and stem not in ("erf", "normcdf"))
    return 2.0 ** (-21 if single else -50)


def test_approximations_leave_the_true_value_where_the_gpu_does():
    """PTX bounds the absolute error of a sine, and of a logarithm near zero."""
    simulated, recorded = both("edges")
    assert len(recorded) > 15 and list(simulated) == list(recorded)
    for name, values in recorded.items():
        near = 2.0**-20 if name[:3] in ("sin", "cos", "lg2") else 3e-45
        expected = pytest.approx(
            list(map(float, values)),
            rel=tolerance(f"{name}.f32"),
            abs=near,
            nan_ok=True,
        )
        assert list(map(float, simulated[name])) == expected, name


def test_approximate_results_are_close():
    simulated, recorded = both("approximate")
    assert len(recorded) > 50 and list(simulated) == list(recorded)
    for name, values in recorded.items():
        expected = pytest.approx(list(map(float, values)), rel=tolerance(name), abs=0)
        assert list(map(float, simulated[name])) == expected, name
