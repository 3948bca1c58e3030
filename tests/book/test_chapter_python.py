"""A chapter's chunk of Python, which names the numbers that its prose prints."""

import pytest
from conftest import TOY

PAGE = "docs/book/toy.md"
PYTHON = """
The size was {{size}}. {{is_quick}}

<<toy.py>>=
from book.names import claim, headline, results

rows = results("ladder").largest
size = rows.size
is_quick = claim(rows.cpu_twice.seconds < 2)
readme = headline("Doubling", rows.cpu_twice, rows.cpu_library, "adding")
minor = headline("Again", rows.cpu_twice, rows.cpu_library, "it", in_readme=False)
@
"""


@pytest.fixture
def named(toy):
    toy.write(TOY, toy.read(TOY) + PYTHON)
    return toy


def test_names_reach_the_prose_and_the_readme_and_are_not_printed(named):
    marks = "<!-- Headlines -->\n{}<!-- End of the headlines. -->\n"
    named.write("README.md", "Before.\n" + marks.format("old\n") + "After.\n")
    lines = named.read("data/results/h100/toy/ladder.csv").split("\n")
    column = lines[0].split(",").index("seconds")
    for number, seconds in ((1, "0.1"), (2, "0.25")):
        cells = lines[number].split(",")
        lines[number] = ",".join([*cells[:column], seconds, *cells[column + 1 :]])
    named.write("data/results/h100/toy/ladder.csv", "\n".join(lines))
    named.make("report", "MACHINE=h100")
    page, readme = named.read(PAGE), named.read("README.md")
    assert "The size was 999." in page and "book.names" not in page
    assert "size = rows.size" in named.read("tangled/toy/toy.py")
    assert "| Doubling | 999 | 2.50× |" in readme and "old" not in readme
    assert "| Again |" not in readme and "| Again | 999 | 2.50× |" in named.read(
        "report.md"
    )
    assert readme.startswith("Before.\n") and readme.endswith("-->\nAfter.\n")

    # The book follows the reader's machine; the README stays the reference's.
    named.make("run", "report")
    assert "The size was 7." in named.read(PAGE) and named.read("README.md") == readme


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("size = rows.size", "size = every.size", "'every' is not defined"),
        ("size = rows.size", "size = rows.size +", "invalid syntax"),
        ("size = rows.size", "size = rows.cpu_thrice", "cpu_thrice"),
        ("seconds < 2", "seconds > 2", "false on the reference machine"),
        ("{{size}}", "{{length}}", "'length' is not defined"),
    ],
)
def test_a_mistake_stops_the_build_at_its_line(named, old, new, cause):
    named.replace(TOY, old, new)
    said = named.make("report", status=2).stderr
    assert f"{TOY}:{named.line_of(TOY, new)}: " in said and cause in said


def test_with_no_results_only_the_numbers_are_missing(named):
    (named.root / "data/results/h100/toy/ladder.csv").unlink()
    assert "make run ONLY=toy" in named.make("report").stderr
    assert "The size was *(not measured)*." in named.read(PAGE)
