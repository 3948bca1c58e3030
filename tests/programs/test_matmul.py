"""matmul's test cases, and through them the readers and the writer."""

import resource
import shutil
import signal
from fractions import Fraction

import pytest
from conftest import BUILD, ROOT, complaint, rows, run

SHAPES = """64x64x64 128x64x128 100x128x56 128x64x128 32x128x32 200x100x256 256x256x256
256x300x256 64x128x64 256x256x257""".split()
FILES = ("input0.raw", "input1.raw", "output.raw")


def matmul(*arguments, **options):
    quickly = ["--csv", "--warm", "--repeat", 1]
    return run(BUILD / "bin/matmul", *quickly, *arguments, **options)


def copy_case(source, folder):
    folder.mkdir(parents=True)
    for name in FILES:
        shutil.copyfile(source / name, folder / name)
    return folder


@pytest.fixture
def case(tmp_path):
    return copy_case(ROOT / "data/inputs/matmul-small", tmp_path / "a 'case'; %s")


def result_is_expected(folder):
    return (folder / "result.raw").read_bytes() == (folder / "output.raw").read_bytes()


def test_our_ten_cases_have_the_right_shapes_and_pass(tmp_path):
    found = rows(matmul(*range(10), cwd=tmp_path))
    assert [row["size"] for row in found if row["rung"] == "cpu_naive"] == SHAPES
    cases = tmp_path / "build/cases"
    assert all(result_is_expected(cases / str(number)) for number in range(10))
    assert (cases / "1/input0.raw").read_text() != (cases / "3/input0.raw").read_text()


def test_a_generated_output_is_the_exact_product(tmp_path):
    matmul(4, cwd=tmp_path)
    a, b, c = (
        [list(map(Fraction, line.split())) for line in path.read_text().split("\n")[1:]]
        for path in (tmp_path / "build/cases/4" / name for name in FILES)
    )
    assert c == [[sum(map(Fraction.__mul__, r, s)) for s in zip(*b)] for r in a]


@pytest.mark.parametrize("number", "0124578")
def test_the_course_cases_pass_by_number(course_data, tmp_path, number):
    folder = copy_case(course_data / "abo-matmul" / number, tmp_path / "data" / number)
    matmul(number, cwd=tmp_path)
    assert result_is_expected(folder)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text + b"\n\n",
        lambda text: text.replace(b"\n", b"\r\n") + b"\r\n",
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"\xef\xbb\xbf\n  " + text.replace(b" ", b" \t "),
        lambda text: text.replace(b"\n", b" "),
        lambda text: text.replace(b"0.5", b"+5e-1"),
    ],
)
def test_untidy_files_read_the_same(case, change):
    expected = (case / "output.raw").read_bytes()
    for name in FILES:
        (case / name).write_bytes(change((case / name).read_bytes()))
    matmul(case)
    assert (case / "result.raw").read_bytes() == expected


@pytest.mark.parametrize(
    "text, cause",
    [
        (b"", ":1: the file ends where the number of rows"),
        (b"2 3\n1.0 2.0 3.0\n4.0 5.0", ":3: the file ends where a matrix entry"),
        (b"2 3\n1 2 3\n4 5 6\n7", ":4:1: expected the end of the file, found '7'"),
        (b"2 3\n1 2 3\n4 five 6", ":3:3: expected a matrix entry, found 'five'"),
        (b"2 3\n1,5 2 3\n4 5 6", ":2:1: expected a matrix entry, found '1,5'"),
        (b"2 3\n1 2 nan\n4 5 6", ":2:5: expected a matrix entry that is finite"),
        (b"2 3\n1 2 1e99\n4 5 6", ":2:5: expected a matrix entry that is finite"),
        (b"0 3\n", ":1:1: expected the number of rows"),
        (b"2 -3\n", ":1:3: expected the number of columns"),
        (b"2.0 3\n1 2 3 4 5 6", ":1:1: expected the number of rows"),
        (b"2000000000 2000000000\n1 2", ":1: the file is too short"),
        (b"2 3\n1 2 3\n4 5\x006 7", ":3:4: byte 0x00"),
        ("2 3\n1 2 3\n4 5 6".encode("utf-16"), ":1:1: byte 0xff is not plain text"),
        (b"2 3\n" + b"1" * 500, ":2:1: a word of over"),
    ],
)
def test_a_bad_file_is_refused_by_place_and_cause(case, text, cause):
    (case / "input0.raw").write_bytes(text)
    (case / "result.raw").write_text("earlier")
    assert f"{case}/input0.raw{cause}" in complaint(matmul(case, status=2))
    assert (case / "result.raw").read_text() == "earlier"


@pytest.mark.parametrize("name", FILES[1:])
def test_shapes_that_do_not_fit_are_refused(case, name):
    (case / name).write_text("1 2\n1 1")
    assert f"{name}:1: the matrix is 1 by 2" in complaint(matmul(case, status=2))


@pytest.mark.parametrize("arguments", [[], ["10"], ["no\nsuch"], ["Makefile"]])
def test_an_argument_that_is_no_case_is_refused(arguments):
    assert complaint(matmul(*arguments, status=2))


def test_a_difference_in_the_second_decimal_fails_every_rung(case):
    (case / "output.raw").write_text("2 2\n5.4 18.8\n6. 6.4")
    done = matmul(case, status=1)
    assert {row["verdict"] for row in rows(done)} == {"WRONG", "-"}
    assert "C[0][1] is 18.7" in done.stderr


def test_a_case_needs_no_output_and_may_have_large_entries(case):
    (case / "output.raw").unlink()
    (case / "input0.raw").write_text("1 3\n1000001 3000001 -5000003")
    matmul(case)
    product = (case / "result.raw").read_text().split()
    assert list(map(float, product)) == pytest.approx([1, 2, 5300003.1, 1299997.7])


def test_a_failed_write_leaves_the_earlier_result(case):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))

    (case / "result.raw").write_text("earlier")
    done = matmul(case, status=2, preexec_fn=fill_the_disk, restore_signals=False)
    assert "cannot write" in complaint(done)
    assert [path.read_text() for path in case.glob("result*")] == ["earlier"]


def test_timing_the_kernel_alone_still_checks_the_whole_trip():
    options = ["--csv", "--device", "gpu", "--size", "35x79x19", "--span", "kernel"]
    done = run(BUILD / "sim/matmul", *options)
    assert {(row["rung"], row["verdict"]) for row in rows(done)} == {
        ("gpu_naive", "ok"),
        ("gpu_tiled", "ok"),
    }
    assert all("span=kernel" in row["params"] for row in rows(done))
    assert "it has no kernel" in done.stderr
