"""Hand-ins as Moodle, Canvas and Gradescope deliver them, and marks going back."""

import csv
import json
import shutil
import zipfile

import pytest
from conftest import ROOT, run
from test_class import FILE, RIGHT, answered, marks, submit, verdicts

WANTED = "NAME=dependence"


@pytest.fixture(scope="module")
def book(book):
    book.make("exercise", WANTED)
    return book


@pytest.fixture
def handin(book, tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    submit(book, folder / "in/dependence", RIGHT)
    return shutil.make_archive(folder / "handin-dependence", "gztar", folder / "in")


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_moodles_download_gives_its_worksheet(book, handin, tmp_path):
    folder = tmp_path / "class"
    for name in ("Zoë O'Neil_41_assignsubmission_file_", "Al_7_assignsubmission_file"):
        (folder / name).mkdir(parents=True)
    shutil.copy(handin, folder / "Zoë O'Neil_41_assignsubmission_file_")
    submit(book, folder / "Zoë O'Neil_41_assignsubmission_onlinetext_", "")
    submit(book, folder / "Al_7_assignsubmission_file/x", "#error <b>")
    shutil.copy(handin, folder / "Al_8_assignsubmission_file_handin.tar.gz")
    found = marks(book, folder, WANTED, f"MOODLE={tmp_path}/moodle.csv")
    assert [row["passed"] for row in found] == ["no", "yes", "yes"]
    header, *lines = rows(tmp_path / "moodle.csv")
    assert {"Identifier", "Grade", "Last modified (grade)"} < {*header}
    assert [line[:3] for line in lines] == [
        ["Participant 7", "Al", "0"],
        ["Participant 8", "Al", "1"],
        ["Participant 41", "Zoë O'Neil", "1"],
    ]
    assert "&lt;b&gt;" in lines[0][header.index("Feedback comments")]


def test_canvass_download_gives_its_gradebook(book, handin, tmp_path):
    folder, out = tmp_path / "class", tmp_path / "canvas.csv"
    folder.mkdir()
    shutil.copy(handin, folder / "doejo_13_24_handin.tar-1.gz")
    (folder / "leeann_LATE_15_30_stages-2.c").write_text(answered(book, RIGHT))
    (folder / "leeann_LATE_15_31_answers.md").write_text("")
    (folder / "wu_16_32_report.pdf").write_text("")
    assert verdicts(marks(book, folder)) == {
        "doejo": "yes",
        "leeann": "yes",
        "wu": "no",
    }
    for _ in range(2):
        marks(book, folder, WANTED, f"CANVAS={out}")
    assert [[*line[:2], line[-1]] for line in rows(out)] == [
        ["Student", "ID", "dependence"],
        ["Points Possible", "", "1"],
        *(["doejo", "13", "1"], ["leeann", "15", "1"], ["wu", "16", "0"]),
    ]
    assert rows(out)[0][2:5] == ["SIS User ID", "SIS Login ID", "Section"]

    out.write_text("Student,ID,SIS User ID,SIS Login ID,Section,Essay (12)\n")
    asked = ["grade", f"SUBMISSIONS={folder}", WANTED]
    assert "is kept" in book.make(*asked, f"CANVAS={out}", status=2).stderr
    assert "no submission is named" in book.make(*asked, "MOODLE=x", status=2).stderr


def test_other_ordinary_ways_to_pack_it(book, handin, tmp_path):
    shutil.copy(handin, tmp_path / "browser.tar (1).gz")
    with zipfile.ZipFile(tmp_path / "nested.zip", "w") as outer:
        outer.write(handin, "week 3/handin.tar (2).gz")
    with zipfile.ZipFile(tmp_path / "project.zip", "w", zipfile.ZIP_DEFLATED) as whole:
        for path in ROOT.glob("tangled/**/*.*"):
            whole.write(path, f"book/{path.relative_to(ROOT)}")
        whole.writestr("book/build/bin/sort", bytes(101 * 10**6))
        whole.writestr(f"book/exercises/dependence/{FILE}", answered(book, RIGHT))
        whole.writestr(f"book/old/dependence/{FILE}", answered(book, "return;"))
    path = submit(book, tmp_path / "marked", RIGHT) / FILE
    text = path.read_text().replace("// END interchange", "/* END  interchange */")
    path.write_text(
        text.replace("// BEGIN interchange", "//BEGIN\tinterchange (done!)")
    )
    expected = ["browser", "marked", "nested", "project"]
    assert verdicts(marks(book, tmp_path)) == dict.fromkeys(expected, "yes")


def test_a_second_run_grades_only_what_has_changed(book, tmp_path):
    for number in range(200):
        (tmp_path / f"s{number:03}").mkdir()
    submit(book, tmp_path / "ann", RIGHT)
    submit(book, tmp_path / "bob", "")
    out = tmp_path / "marks.csv"
    out.write_text("submission,student,program,hole,passed,right,technique,speed\n")
    asked = ["grade", f"SUBMISSIONS={tmp_path}", f"CSV={out}", WANTED]
    assert "-- 202 of 202 submissions" in book.make(*asked).stdout
    (tmp_path / "bob" / FILE).write_text(answered(book, RIGHT))
    said = book.make(*asked).stdout
    assert "bob: " in said and "ann: " not in said and "2 of 202 holes passed" in said
    assert "ann: " in book.make(*asked, "AGAIN=1").stdout


def test_the_autograder_runs_as_gradescope_lays_it_out(book, tmp_path):
    book.make("autograder", "NAME=k-means")
    with zipfile.ZipFile(book.root / "build/autograder-k-means.zip") as archive:
        archive.extractall(tmp_path / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert "setup.sh" in archive.namelist()
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    for name in ("submission", "results"):
        (tmp_path / name).mkdir()
    right = ROOT / "assignments/k-means/start.c"
    shutil.copy(right, tmp_path / "submission/k-means.c")
    run("bash", "run_autograder", cwd=tmp_path, env={"WITHOUT": "cuda"})
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 4
    assert sum(test["max_score"] for test in results["tests"]) == 10
    assert "Read " in results["tests"][-1]["output"]
