"""gpusim's reader of PTX takes good files, and says what is wrong with bad ones."""

import random
import re

import pytest
from conftest import GPUSIM, ROOT, run

HEAD = ".version 8.0\n.target sm_80\n.address_size 64\n"
KERNEL = HEAD + ".entry k()\n{\n.reg .b32 %%r<3>;\n%s\n}\n"


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ptx")
    sources = ["right/language.cu", "right/barriers.cu", "faulty/hopper.cu"]
    for source in sources:
        run(GPUSIM, "-std=c++17", "-ptx", ROOT / "tests/gpusim" / source, cwd=folder)
    return [path.read_bytes() for path in sorted(folder.glob("*.ptx"))]


def examine(folder, data, status):
    (folder / "k.ptx").write_bytes(data if isinstance(data, bytes) else data.encode())
    return run(GPUSIM, "k.ptx", cwd=folder, status=status)


def test_every_kernel_is_listed_however_the_file_was_saved(samples, tmp_path):
    for data in samples:
        listed = examine(tmp_path, data, 0).stdout
        assert listed.count("\n") == data.count(b".entry")
        saved = b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n").rstrip()
        assert examine(tmp_path, saved, 0).stdout == listed


@pytest.mark.parametrize(
    "data, message",
    [
        ("", "k.ptx:1: broken PTX: expected '.version', but the file ends"),
        (HEAD.encode("utf-16"), "not UTF-8 text"),
        (HEAD + ".entry k()\n{\nret;\n", "k.ptx:7: broken PTX: expected '}'"),
        (HEAD + ".global .align 3 .b8 x;", "k.ptx:4: broken PTX: an alignment"),
        (HEAD + ".global .u8 x[1] = {1, 2};", "more values than room"),
        (HEAD + '.file 1 "a.cu\n', "a string is never closed"),
        (KERNEL % "mov.u32 %r1, 1\nret;", "k.ptx:8: broken PTX: expected ';'"),
        (KERNEL % "bra away;", "k.ptx:7: broken PTX: away is not declared"),
        (KERNEL % "bra 3;", "a branch needs a label"),
        (KERNEL % "mov.u32 %r1, 4 / (2 - 2);", "divided by 0"),
        (KERNEL % "mov.u32 %r1, 12ab;", "expected a number, not '12ab'"),
        (KERNEL % ".reg .b32 %q<99999999>;", "up to 1048576"),
    ],
)
def test_a_broken_file_gets_its_line_and_cause(tmp_path, data, message):
    assert message in examine(tmp_path, data, 2).stderr


@pytest.mark.parametrize("opcode", ["frobnicate.u32", "add.sideways.u32"])
def test_an_unknown_opcode_or_modifier_is_named(tmp_path, opcode):
    said = examine(tmp_path, KERNEL % f"{opcode} %r1, %r2, 1;", 3).stderr
    assert said == f"k.ptx:7: kernel k: {opcode} is not simulated\n"


def mutate(data, chance):
    """Make a few changes, to bytes, tokens or lines."""
    for _ in range(chance.randint(1, 3)):
        pattern = chance.choice([rb"(?s)(.)", rb"([\w$%]+|\S)", rb"(.*\n)"])
        start = chance.randrange(len(data))
        head, tail = data[:start], data[start + 4000 :]
        pieces = re.split(pattern, data[start : start + 4000])
        if len(pieces) < 2:
            continue
        at, other = (chance.randrange(1, len(pieces), 2) for _ in range(2))
        extremes = [b"-1", b"4294967296", b"18446744073709551615", b"{", b"}", b"[]"]
        junk = [bytes([chance.randrange(256)]), chance.choice(extremes)]
        pieces[at] = chance.choice([b"", pieces[other], pieces[at] * 2, *junk])
        data = head + b"".join(pieces) + (b"" if chance.random() < 0.03 else tail)
    return data


@pytest.mark.parametrize("seed", range(10))
def test_a_mutated_file_never_crashes_the_reader(samples, tmp_path, seed):
    chance = random.Random(seed)
    statuses = set()
    for _ in range(100):
        done = examine(tmp_path, mutate(chance.choice(samples), chance), None)
        assert done.returncode in (0, 2, 3)
        assert re.match(r"k\.ptx:" if done.returncode else "$", done.stderr)
        statuses.add(done.returncode)
    assert statuses >= {0, 2}
