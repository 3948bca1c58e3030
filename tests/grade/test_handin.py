"""`make handin`, and the students' edition."""

import csv
import re
import shutil
import tarfile

import pytest
from book.grade.exercise import exercise_names, read_holes
from book.weave.chapters import weave
from book.weave.edition import for_students
from book.weave.formats.web import Web
from conftest import ROOT, TOY, run

CODE = """// my own way: 100% {sure} \\input{x} ``` größer
size_t my_x = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
size_t my_y = blockIdx.y * (size_t)blockDim.y + threadIdx.y + first_row;
if (my_x < d && my_y < d)
\tmask[my_x + my_y * d] = survives(my_x, my_y, d);
"""
ANSWERS = r"""# Why
It is **bound by arithmetic**: n ≤ 5 µs, α, 記憶體, vector<int>, $\input{secret}$.

\input{secret} ![plot](secret.tex) [a link](#nowhere)

```
\end{verbatim} \end{Highlighting} \input{secret}
```

| Size | Time |
|---|---|
| 64 | 7 ms |
"""


@pytest.fixture(scope="module")
def book(book):
    book.write("build/pdf/secret.tex", "LEAKED")
    return book


@pytest.fixture
def exercise(book):
    shutil.rmtree(book.root / "exercises", ignore_errors=True)
    return re.search(r"(\S+):\d+: pixel", book.make("exercise", "NAME=julia").stdout)[1]


def text_of(pdf):
    return " ".join(run("pdftotext", "-layout", pdf, "-").stdout.split())


def hand_in(book, **options):
    return book.make("handin", "NAME=julia", "AUTHOR=Zoë O'Neil & $(co)", **options)


def test_a_hand_in_holds_the_readers_work_and_a_teacher_can_grade_it(
    book, exercise, tmp_path
):
    book.replace(exercise, "// END pixel", f"{CODE}// END pixel")
    book.write("exercises/julia/answers.md", "\ufeff" + ANSWERS.replace("\n", "\r\n"))
    hand_in(book)
    text = text_of(book.root / "build/handin-julia.pdf")
    for wanted in (
        "Zoë O'Neil & $(co)",
        "1 of 1 holes passed",
        "survives(my_x, my_y, d);",
        r"100% {sure} \input{x}",
        "bound by arithmetic",
        "vector<int>",
        r"\end{Highlighting} \input{secret}",
        "64 7 ms",
        "mine over the book",
        *"≤α記",
    ):
        assert wanted in text
    assert re.search(r"pixel sectors stored ([\d,]+) \1 ", text)
    assert "LEAKED" not in text and "survives(x, y, d);" not in text

    archive = shutil.copy(book.root / "build/handin-julia.tar.gz", tmp_path / "z.tgz")
    with tarfile.open(archive) as tar:
        names = set(tar.getnames())
    assert {"julia/answers.md", "handin-julia.pdf", "marks.csv"} <= names
    book.make("grade", f"SUBMISSIONS={tmp_path}", f"CSV={tmp_path}/marks.csv")
    (row,) = csv.DictReader((tmp_path / "marks.csv").read_text().splitlines())
    assert (row["student"], row["hole"], row["passed"]) == ("z", "pixel", "yes")


def test_a_hand_in_is_marked_as_the_teacher_will_mark_it(book, exercise, tmp_path):
    """A helper in a file of its own serves make grade, but is not taken."""
    book.write("exercises/julia/mine.h", "#define PLACE (my_x + my_y * d)\n")
    book.replace(exercise, "#include", '#include "julia/mine.h"\n#include')
    code = CODE.replace("my_x + my_y * d", "PLACE")
    book.replace(exercise, "// END pixel", f"{code}// END pixel")
    book.make("grade", "NAME=julia")
    assert "0 of 1 holes passed" in hand_in(book).stdout
    shutil.copy(book.root / "build/handin-julia.tar.gz", tmp_path)
    assert "0 of 1 holes" in book.make("grade", f"SUBMISSIONS={tmp_path}").stdout


def test_work_that_does_not_compile_is_handed_in_and_says_so(book, exercise):
    book.replace(exercise, "// END pixel", "oops_name = 1;\n// END pixel")
    (book.root / "exercises/julia/answers.md").unlink()
    assert "no written answers" in hand_in(book).stdout
    text = text_of(book.root / "build/handin-julia.pdf")
    assert "0 of 1 holes passed" in text and "does not compile" in text


def test_a_hand_in_needs_a_name_and_answers_that_can_be_read(book, exercise):
    assert "AUTHOR=" in book.make("handin", "NAME=julia", status=2).stderr
    (book.root / "exercises/julia/answers.md").write_bytes("é".encode("cp1252"))
    assert "answers.md: byte 0 is not UTF-8" in hand_in(book, status=2).stderr


def test_the_students_edition_has_no_holes_code_and_no_answers(monkeypatch):
    monkeypatch.chdir(ROOT)
    whole, cut = Web(weave("h100")), Web(for_students(weave("h100")))
    assert whole.answers() and not cut.answers()
    for name in exercise_names():
        for hole in read_holes(ROOT / f"tangled/{name}/exercise.ini"):
            ours, theirs = (x.book[name].chunk(hole.chunk).code for x in (whole, cut))
            assert all(line[0].startswith("// ") for line in theirs.lines)
            assert theirs.lines != ours.lines
    shown = [str(x.code.lines) for x in cut.book["primes"].items if hasattr(x, "code")]
    assert shown and not [text for text in shown if "private(x" in text]


def test_it_is_written_beside_the_book_and_leaves_the_books_pages_whole(toy):
    toy.replace(TOY, "2 * job->x;", "\n        <<double it>>\n        ;")
    hole = "[double]\nchunk = double it\ntask = Make it twice.\nrung = cpu_twice\n"
    more = f"<<double it>>=\njob->x * 4 / 2\n@\n<<exercise.ini>>=\n{hole}@\n\n"
    more += '{{exercise("a minute")}} Why?\n\n{{answer()}} Because of zebras.\n'
    toy.write(TOY, toy.read(TOY) + more)
    toy.make("report", "MACHINE=h100")
    toy.make("report", "html", "STUDENT=1", "MACHINE=h100")
    pages = (toy.root / "build/students-html").glob("*.html")
    web = re.sub("<.*?>", "", "".join(page.read_text() for page in pages))
    for text in (text_of(toy.root / "build/students.pdf"), web.replace("&gt;", ">")):
        assert "Make it twice." in text and "Why?" in text
        assert "zebras" not in text and "4 / 2" not in text
    assert "zebras" in text_of(toy.root / "build/report.pdf")
    assert "4 / 2" in toy.read("docs/book/toy.md")
