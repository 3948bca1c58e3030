"""The Futhark answer, built by the real compiler, against the C version."""

import ctypes
import random
import shutil
import struct

import pytest
from conftest import ROOT, run

FUTHARK = shutil.which("futhark") or shutil.which(ROOT / ".toolkit/futhark/bin/futhark")


def as_futhark_value(floats, rows):
    """Futhark's binary format: a mark, version, rank, type, shape and data."""
    return b"b\x02\x02 f32" + struct.pack("<QQ", rows, 64) + bytes(floats)


@pytest.mark.skipif(not FUTHARK, reason="no Futhark compiler (make setup FUTHARK=1)")
@pytest.mark.parametrize("backend", ["c", "multicore"])
def test_futhark_agrees_with_c(tmp_path, backend):
    shutil.copy(ROOT / "tangled/operators/sums.fut", tmp_path)
    run(FUTHARK, backend, "--Werror", "sums.fut", cwd=tmp_path)
    library = tmp_path / "sums.so"
    run(
        "cc", "-shared", "-fPIC", "-Itangled", "tangled/operators/sums.c", "-o", library
    )
    draw = random.Random(1)
    for rows in (1, 35, 1031):
        array = ctypes.c_float * (rows * 64)
        a, b = array(*(draw.uniform(-1, 1) for _ in range(rows * 64))), array()
        ctypes.CDLL(library).running_sums(b, a, ctypes.c_size_t(rows))
        (tmp_path / "in").write_bytes(as_futhark_value(a, rows))
        run("sh", "-c", "./sums -b <in >out", cwd=tmp_path)
        out, header = (tmp_path / "out").read_bytes(), as_futhark_value(b"", rows)
        assert out.startswith(header) and min(b) > 0
        theirs = array.from_buffer_copy(out[len(header) :])
        assert list(theirs) == pytest.approx(list(b), rel=2 * 65 * 2**-24, abs=0)
