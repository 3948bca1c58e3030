"""`make report`: numbers, claims, the choice of machine, and the PDF."""

import csv
import functools
import re
import shutil

import pytest
from book.weave.text import times
from conftest import ROOT, TOY, run

PAGE = "docs/book/toy.md"


def set_results(toy, machine, keep=2, **columns):
    """Write a machine's results: the reference's first rows, with changes."""
    rows = list(
        csv.DictReader(toy.read("data/results/h100/toy/ladder.csv").split("\n"))
    )
    path = toy.root / f"data/results/{machine}/toy/ladder.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows({**row, **columns} for row in rows[:keep])


def pdf_text(toy):
    return run("pdftotext", "build/report.pdf", "-", cwd=toy.root).stdout


def test_a_ladder_omits_the_problems_settings_and_a_legend_takes_words(toy):
    set_results(toy, "h100", params="inputs=flat")
    legend = '{{legend(all, cpu_twice="doubles it")}} Which is which.\n\n## The code'
    toy.replace(TOY, "## The code", legend)
    toy.make("report", "MACHINE=h100")
    page = toy.read(PAGE)
    assert "inputs flat" not in page
    assert "`cpu_twice` | doubles it" in page and "`cpu_library` | adds" in page


def test_the_book_is_filled_from_the_reference_and_restored_from_it(toy):
    set_results(toy, "h100", seconds="0.00125")
    toy.make("report")
    outputs = [PAGE, "report.md", "figures/toy/speed.svg"]
    committed = [toy.read(name) for name in outputs]
    for text in (*committed[:2], pdf_text(toy)):
        assert re.search(r"The rung took 1.25\sms at size 999", text)
    assert "Four." in toy.read("docs/book/answers.md") and "Four." not in committed[0]
    assert "Type 3" not in run("pdffonts", "build/report.pdf", cwd=toy.root).stdout
    assert "NWUSE" not in pdf_text(toy)

    # A reader's machine: slower, with a smaller size and no library.
    set_results(toy, "local", keep=1, seconds="2.5", size="7", source="0")
    toy.make("report")
    page = toy.read(PAGE)
    assert "took 2.50\u00a0s at size 7.\n **(Not so in this machine's run.)**" in page
    assert "The library took 1.25\u00a0ms.†" in page
    assert re.search(r"Machine: local .*size 7.*older than the code.*cpu_library", page)

    toy.make("report", "MACHINE=h100")
    assert [toy.read(name) for name in outputs] == committed


def test_only_what_the_weave_wrote_is_removed(toy):
    toy.make("report", "html")
    own = ["docs/book/my-notes.md", "figures/toy/sketch.svg", "build/html/mine.html"]
    for name in own:
        toy.write(name, toy.read(PAGE))
    toy.write("figures/toy/old.svg", "")
    toy.write("figures/.generated", toy.read("figures/.generated") + "toy/old.svg\n")
    toy.write("docs/book/gone.md", "")
    toy.write("docs/book/.generated", toy.read("docs/book/.generated") + "gone.md\n")
    (toy.root / TOY).rename(toy.root / "chapters/11-toy.nw")
    toy.make("report", "html")
    assert all((toy.root / name).exists() for name in own)
    assert (toy.root / PAGE).exists() and not (toy.root / "docs/book/gone.md").exists()
    assert not (toy.root / "figures/toy/old.svg").exists()


def test_text_from_results_stays_text(toy):
    name = r"\input{/etc/passwd} <b>$x_1$ & 50% `touch hacked` [a](b) {{1/0}} | ≤"
    set_results(toy, "my_lap.top", hardware=name, library=name, build=name)
    toy.make("report", "MACHINE=my_lap.top")
    text = " ".join(pdf_text(toy).split())
    assert r"\input{/etc/passwd} <b>$x_1$ & 50%" in text and "root:" not in text
    html = run("pandoc", "-f", "gfm", "report.md", cwd=toy.root).stdout
    assert "&lt;b&gt;" in html and "<b>" not in html and 'href="b"' not in html
    assert not list(toy.root.rglob("hacked"))


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("{{all.size}}", "{{every.size}}", "'every' is not defined"),
        ("{{all.size}}", "{{all.cpu_thrice.seconds}}", "cpu_thrice"),
        ("{{all.size}}", "{{all.cpu_twice.colour}}", "named colour"),
        ("{{all.size}}", "{{all.cpu_twice}}", "cannot be printed"),
        ('results("ladder")', 'results("stairs")', "no experiment named stairs"),
        ("seconds < 1", "seconds > 1", "false on the reference machine"),
        ("job->y = 2 * job->x;", "// " + "x" * 78, "over 80 columns"),
    ],
)
def test_a_mistake_in_a_chapter_stops_the_build_at_its_line(toy, old, new, cause):
    toy.replace(TOY, old, new)
    said = toy.make("report", status=2).stderr
    assert f"{TOY}:{toy.line_of(TOY, new)}: " in said and cause in said


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ('see_figure("speed")', 'see_figure("pace")', "no figure 'pace'"),
        ('bars("speed"', 'bars("pace"', "no figure 'speed'"),
        ('load "bars.gp"', "plot nonsense(", "speed.gp"),
        ("What is twice two?", "`" + "w" * 120 + "`", "off the page"),
    ],
)
def test_a_broken_page_stops_the_build(toy, old, new, cause):
    toy.replace(TOY, old, new)
    assert cause in toy.make("report", status=2).stderr


def test_a_new_chapter_needs_only_local_results(toy):
    (toy.root / "data/results/h100/toy/ladder.csv").unlink()
    assert "make run ONLY=toy" in toy.make("report").stderr
    assert "The rung took *(not measured)*" in toy.read(PAGE)
    toy.make("run", "report")
    assert "at size 7" in toy.read(PAGE)


@pytest.mark.parametrize(
    "seconds, settings, status",
    [
        ("0.6", "", 0),
        ("0.65", "", 2),
        ("0.65", "phase=all", 2),
        ("0.65", "phase=up", 0),
    ],
)
def test_two_experiments_that_time_the_same_thing_must_agree(
    toy, seconds, settings, status
):
    def record(time, params=""):
        times = dict(seconds=time, seconds_low=time, seconds_high=time)
        set_results(toy, "h100", samples="5", params=params, **times)

    again = "[again]\nsame = ladder\nimplied = phase=all\n\n"
    toy.replace(TOY, "[ladder]", again + "[ladder]")
    ladder = toy.root / "data/results/h100/toy/ladder.csv"
    original = ladder.read_text()
    record(seconds, settings)
    ladder.rename(ladder.with_name("again.csv"))
    ladder.write_text(original)
    record("0.5")
    said = toy.make("figures", status=status).stderr
    expected = "650 ms in toy/again, but 500 ms in toy/ladder"
    assert (expected in " ".join(said.split())) == bool(status)


def test_a_machine_with_no_results_is_refused(toy):
    assert "no results" in toy.make("report", "MACHINE=typo", status=2).stderr


@functools.lru_cache(maxsize=None)
def anchors(page):
    """Those written in the page, and those that a code host gives its headings."""
    return re.findall(r'id="(.*?)"', run("pandoc", "-f", "gfm", page).stdout)


def test_every_link_in_the_committed_pages_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    assert len(pages) > 5
    for page in pages:
        prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text())
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            assert not anchor or anchor in anchors(target), (page, anchor)


def test_ratios_on_either_side_of_one_are_written_alike():
    written = [times(ratio) for ratio in (0.5, 0.994, 0.996, 1.004, 12.34)]
    assert written == ["0.50×", "0.99×", "1.00×", "1.00×", "12.3×"]


def drawn(toy):
    """The figure in both forms, and when gnuplot last wrote it."""
    toy.make("figures", "MACHINE=h100")
    pdf = run("pdftocairo", "-svg", "build/pdf/toy-speed.pdf", "-", cwd=toy.root).stdout
    written = (toy.root / "build/drawn/toy/speed/figure.svg").stat().st_mtime_ns
    return toy.read("build/figures/toy/speed.svg"), pdf, written


def test_a_figure_is_not_drawn_again_for_a_change_of_prose(toy):
    before = drawn(toy)
    toy.replace(TOY, "How fast it is.", "Its speed.")
    assert drawn(toy) == before


@pytest.mark.parametrize(
    "file, old, new",
    [
        (TOY, 'load "bars.gp"', 'set title "Twice"\nload "bars.gp"'),
        ("tangled/harness/plots/style.gp", "set border 3", "set border 15"),
        ("data/results/h100/toy/ladder.csv", ",999,op,", ",99900,op,"),
        ("tools/book/weave/plots.py", "0.65 + 0.24", "0.95 + 0.24"),
        ("tools/book/weave/plots.py", '"longest": float(', '"longest": 9 + float('),
    ],
)
def test_a_kept_figure_is_never_stale(toy, file, old, new):
    before = drawn(toy)
    toy.replace(file, old, new)
    svg, pdf, _ = drawn(toy)
    assert svg != before[0] and pdf != before[1]
    shutil.rmtree(toy.root / "build")
    assert drawn(toy)[:2] == (svg, pdf)


def test_a_script_that_fails_halfway_leaves_no_figure_to_keep(toy):
    before = drawn(toy)
    toy.replace(TOY, 'load "bars.gp"', "plot x\nplot nonsense(")
    for _ in range(2):
        toy.make("figures", status=2)
    toy.replace(TOY, "plot x\nplot nonsense(", 'load "bars.gp"')
    assert drawn(toy)[:2] == before[:2]
