"""The programs elementwise, matrix-chain, scheduling and booking, on files."""

import random

import pytest
from conftest import BUILD, complaint, rows, run
from cs6023_cases import CASES, text_of

COURSE = ["elementwise", "matrix-chain", "scheduling", "booking"]
each_program = pytest.mark.parametrize("name", COURSE)


def solve(name, case, folder, *options, kind="bin", status=0):
    """Call a program as its grader does. Returns the run and what it wrote."""
    folder.mkdir()
    program = BUILD / kind / name
    if name in ("matrix-chain", "scheduling"):
        (folder.parent / "a case").write_bytes(case.encode())
        done = run(program, "../a case", "answer", *options, cwd=folder, status=status)
    else:
        done = run(program, *options, input=case, cwd=folder, status=status)
    written = {path.name: path.read_text() for path in folder.iterdir()}
    return done, {**written, **({"": done.stdout} if name == "booking" else {})}


def words(text):
    return [line.split() for line in text.splitlines()]


def own_rungs(name):
    listed = run(BUILD / "sim" / name, "--list").stdout.splitlines()
    usable = (line.split() for line in listed if "[skipped" not in line)
    return [line[0] for line in usable if line[1] in ("course", "beyond")]


def assert_answers(written, name, expected):
    assert len(written) == (3 if name == "elementwise" else 1)
    assert all(words(text) == words(expected) for text in written.values())


@each_program
def test_every_rung_passes_the_courses_files(name, course_data, tmp_path):
    folder = course_data / f"cs6023-a{COURSE.index(name) + 1}"
    cases = list((folder / "input").iterdir())
    assert cases
    for case in cases:
        expected = (folder / "output" / case.name).read_text()
        for rung in own_rungs(name):
            if rung == "gpu_cores" and case.stat().st_size > 100000:
                continue  # minutes on the simulator
            kind = "sim" if rung.startswith("gpu") else "bin"
            text, out = case.read_bytes().decode(), tmp_path / (case.name + rung)
            _, written = solve(name, text, out, "--rung", rung, kind=kind)
            assert_answers(written, name, expected)


@pytest.mark.parametrize("seed", range(12))
@each_program
def test_every_rung_agrees_with_a_model_on_random_cases(name, seed, tmp_path):
    case, expected = map(text_of, CASES[name](random.Random(seed)))
    if seed % 2:
        case = case.replace("\n", " \r\n").rstrip()
    options = ["--rung", "all", "--seed", seed]
    _, written = solve(name, case, tmp_path / "out", *options, kind="sim")
    assert_answers(written, name, expected)


def test_each_of_the_three_kernels_writes_its_own_file(tmp_path):
    case = "2 3\n1 -2 3\n0 4 5\n2 1\n3 -1\n-4 6"
    done, written = solve("elementwise", case, tmp_path / "out", kind="sim")
    assert done.stderr.split()[1::2] == ["gpu_rows", "gpu_columns", "gpu_elements"]
    assert written == {f"kernel{k}.txt": "3 5 7\n1 -15 11\n" for k in (1, 2, 3)}


def test_an_element_may_be_huge_if_the_result_fits(tmp_path):
    low, high = -(2**63), 2**63 - 1
    case = f"2 2 {low} {high} 0 3037000499 {low} 3037000499 {high} 0"
    _, written = solve("elementwise", case, tmp_path / "out")
    assert written["kernel1.txt"] == f"0 0\n{3037000499**2} {-(3037000499**2)}\n"


@pytest.mark.parametrize("size", ["2x1024x1024x3", "3x1024x1024x2"])
def test_the_chain_is_exact_at_its_bound(size):
    options = ["--entries", "extreme", "--size", size, "--csv"]
    found = rows(run(BUILD / "sim/matrix-chain", *options))
    assert {(r["verdict"], r["notes"]) for r in found} == {
        ("ok", "greatest=2097152000")
    }


def test_cores_are_shared_and_the_time_is_printed(tmp_path):
    case = "3 6\n2 2 3 4 1 2\n0 1 1 2 0 1\n"
    done, written = solve("scheduling", case, tmp_path / "out")
    assert written == {"answer": "2 2 5 6 7 8\n"}
    assert done.stdout.startswith("time: ") and done.stdout.endswith(" ms\n")


@pytest.mark.parametrize(
    "name, size",
    zip(COURSE, ["150x90", "100x120x110x130", "1000x100000", "300x20x5000"]),
)
def test_a_generated_case_is_the_one_that_the_ladder_runs(name, size, tmp_path):
    """The files are longer than the reader's buffer."""
    program, path = BUILD / "bin" / name, tmp_path / "case"
    run(program, "--generate", size, path)
    assert "exists" in complaint(run(program, "--generate", size, path, status=2))
    assert run(program, "--generate", size).stdout == path.read_text()
    options = ["--rung", "cpu_serial", "--csv", "--repeat", 1]
    done, _ = solve(name, path.read_text(), tmp_path / "out", *options)
    (read,), (made,) = rows(done), rows(run(program, "--size", size, *options))
    assert [read[key] for key in ("size", "verdict", "notes", "work")] == [
        made[key] for key in ("size", "verdict", "notes", "work")
    ]


def test_a_fault_deep_in_a_file_is_placed_exactly(tmp_path):
    case = "5 90000\n" + "7\n" * 90000 + "1 " * 89999 + " 5\n"
    done, _ = solve("scheduling", case, tmp_path / "out", status=2)
    assert ":90002:180000: expected a priority" in complaint(done)


TRAINS = "2\n0 1 10 14\n0 5\n1 2 7 4\n0 3\n1 2\n2\n1\n0 0 0 10 12 4\n"


@pytest.mark.parametrize(
    "name, case, cause",
    [
        ("elementwise", "", "ends where m should be"),
        ("elementwise", "2 8193", "expected n"),
        ("elementwise", "2 2 1 2 3 4 5 6 7", "ends where an element of B"),
        ("elementwise", "2 2 1 2 3 4 5 6 7 8 9", "the end of the file"),
        ("elementwise", "2 2 1 2 3 4 5 6 7 4000000000", "C[1][1] does not fit"),
        ("elementwise", f"2 2 {2**63} 2 3 4 5 6 7 8", "an element of A"),
        ("matrix-chain", "2 2 1025 2", "expected r"),
        ("matrix-chain", "2 2 2 2" + " 1" * 9 + " 11", "an element of C"),
        ("matrix-chain", "2 2 2 2" + " 1" * 15, "ends where an element of D"),
        ("matrix-chain", "2 2 2 2 1.5 ", "found '1.5'"),
        ("scheduling", "3 2 1 1 0 3", "a priority"),
        ("scheduling", "3 2 0 1 0 1", "a duration"),
        ("scheduling", "3 2 1 - 0 1", "found '-'"),
        ("scheduling", "1001 2", "the number of cores"),
        ("scheduling", "3 2 1 1 0", "ends where a priority"),
        ("booking", TRAINS, "ends where the number of requests"),
        ("booking", TRAINS + "1\n0 0 0 12 15 1", ":11: request 0 is off its train's"),
        ("booking", TRAINS + "1\n0 1 0 8 5 1", "off its train's route"),
        ("booking", TRAINS + "1\n0 1 0 5 6 1", "against its train's direction"),
        ("booking", TRAINS + "1\n0 1 0 5 5 1", "ends where it starts"),
        ("booking", TRAINS + "1\n0 2 0 6 5 1", "expected a train"),
        ("booking", TRAINS + "1\n0 0 1 10 11 1", "expected a class"),
        ("booking", TRAINS + "1\n0 0 0 10 11 0", "a number of seats"),
        ("booking", TRAINS + "2\n1 0 0 10 11 1\n1 0", "request 1 is listed twice"),
        ("booking", "2\n0 1 1 2\n0 5\n0 1", "train 0 is listed twice"),
        ("booking", "1\n0 2 1 2\n0 5\n0 1", "class 0 is listed twice"),
        ("booking", "1\n0 1 1 52", "from 1 to 50 legs"),
        ("booking", "1\n0 1 1 2\n0 101", "a capacity"),
    ],
)
def test_an_illegal_case_is_refused_and_nothing_is_written(name, case, cause, tmp_path):
    done, written = solve(name, case, tmp_path / "out", status=2)
    assert cause in complaint(done) and not done.stdout
    assert written in ({}, {"": ""})


def test_numbers_of_every_length_are_read_exactly(tmp_path):
    digits = "9182736450918273645"
    numbers = [sign * int(digits[:k]) for k in range(1, 20) for sign in (1, -1)]
    a = [numbers, numbers]
    b = [[x - 1, f"{x:+}" if x % 2 else f"{x:020}"] for x in numbers]
    a[0] = [x if abs(x) < 2**61 else x - 1 for x in numbers]
    _, written = solve("elementwise", text_of([[2, 38], *a, *b]), tmp_path / "out")
    first = [(y - 1) ** 2 - x**2 for x, y in zip(a[0], numbers)]
    assert written["kernel1.txt"] == text_of([first, [0] * 38])
