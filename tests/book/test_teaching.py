"""The shape of the book: what each chapter needs, the map of routes, the index."""

import re

import pytest
from book.tangle.source import Source
from conftest import ROOT, TOY, run

PREFACE = (ROOT / "chapters/00-preface.nw").read_text()
TEXTS = {
    path.stem[3:]: Source(path).text
    for path in sorted(ROOT.glob("chapters/*.nw"))
    if "00" < path.name[:2] < "80"
}
NAMED = re.compile(r'chapter\("(.*?)"\)')


def needs(name):
    return NAMED.findall(re.search(r"(?s)\*\*You need\.\*\*(.*?)\n\n", TEXTS[name])[1])


@pytest.mark.parametrize("name", TEXTS)
def test_a_chapter_needs_only_earlier_ones_and_ends_as_the_others_do(name):
    assert set(needs(name)) <= set(list(TEXTS)[: list(TEXTS).index(name)])
    assert "**You will learn.**" in TEXTS[name].partition("\n## ")[0]
    assert re.findall(r"(?m)^## (.*)", TEXTS[name])[-4:] == [
        "Summary",
        "Exercises",
        "Sources and further reading",
        "The rest of the program",
    ]


def test_each_route_on_the_map_marks_all_that_its_chapters_need():
    lines = (line for line in PREFACE.splitlines() if line.startswith("| {{chapter"))
    rows = {NAMED.search(line)[1]: line.split("|")[3:-1] for line in lines}
    assert list(rows) == list(TEXTS)
    for column in zip(*rows.values()):
        route = [name for name, cell in zip(rows, column) if "bullet" in cell]
        marked = {name for name, cell in zip(rows, column) if cell.strip()}
        assert route and marked == {*route, *(x for name in route for x in needs(name))}


def with_terms(toy, terms):
    prose = "Zebras run.\n\n```{=latex}\n\\clearpage\n```\n\n## Stripes\n\nA *zebra*."
    listed = f"{{{{subjects({terms!r})}}}}"
    toy.replace(TOY, "## The code", f"{prose} {listed}\n\n## The code")


def test_the_index_leads_to_where_a_term_is_explained_and_used(toy):
    with_terms(toy, "zebra\nhorse -> zebra")
    toy.make("report")
    listed = toy.read("docs/book/subjects.md")
    assert re.search(r"- horse: \*see\* zebra\n- zebra: \[1.*\*\*.*#stripes\)", listed)
    pages = run("pdftotext", "build/report.pdf", "-", cwd=toy.root).stdout.split("\f")
    used, explained = (
        next(n for n, page in enumerate(pages, 1) if words in page)
        for words in ("Zebras run", "A zebra.")
    )
    assert used < explained and f"zebra, {used}, {explained}\n" in pages[-2]


@pytest.mark.parametrize(
    "terms, cause",
    [
        ("okapi", "no chapter uses"),
        ("a -> b", "no entry 'b'"),
        ("zebra @ toy/Spots", "no section"),
    ],
)
def test_an_entry_that_leads_nowhere_stops_the_build(toy, terms, cause):
    with_terms(toy, terms)
    assert cause in toy.make("report", status=2).stderr
