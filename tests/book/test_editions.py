"""The web edition, the hand-in, the tarball and the installation."""

import re
import shutil
import tarfile
import unicodedata
from html.parser import HTMLParser

import pytest
from conftest import CHAPTERS, ROOT, TOY, run

LINKING = ("href", "src", "srcset", "action")


class Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.targets, self.relations, self.tags = [], [], {}, set()
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.tags.add(tag)
        self.ids += [found["id"]] if "id" in found else []
        self.targets += [found[key] for key in LINKING if key in found]
        self.relations[found.get("rel")] = found.get("href")


@pytest.fixture(scope="module")
def site(web_edition):
    return {path: Links(path) for path in web_edition.glob("*.html")}


def test_every_link_of_the_web_edition_stays_inside_it_and_arrives(site):
    assert len(site) == len([*CHAPTERS, *ROOT.glob("docs/*.md")]) + 6
    for path, page in site.items():
        assert "NWUSE" not in path.read_text()
        assert len(page.ids) == len(set(page.ids)), path
        for link in set(page.targets) - {"data:,"}:
            file, _, anchor = link.partition("#")
            target = path.parent / file if file else path
            assert target.is_file(), (path, link)
            assert not anchor or anchor in site[target].ids, (path, link)


def test_next_and_previous_lead_through_every_page(site):
    path, seen = next(iter(site)).with_name("index.html"), 1
    while "next" in site[path].relations:
        before, path = path, path.with_name(site[path].relations["next"])
        assert site[path].relations["prev"] == before.name
        seen += 1
    assert seen == len(site) - 1  # all but the search


def test_all_the_mathematics_is_converted(site):
    assert sum("math" in page.tags for page in site.values()) > 20
    assert not [path for path in site if 'class="math' in path.read_text()]


def test_text_from_results_stays_text_on_the_web(toy):
    toy.replace("data/results/h100/toy/ladder.csv", "gcc", "<script>x</script> gcc")
    toy.make("html")
    page = toy.read("build/html/report.html")
    assert "&lt;script&gt;" in page and "<script>" not in page
    assert not (toy.root / "figures").exists()


def pdf_text(toy, *pages):
    done = run("pdftotext", *pages, "build/report.pdf", "-", cwd=toy.root)
    return " ".join(done.stdout.split())


def test_plumbing_goes_to_a_second_volume_and_the_links_cross_over(toy):
    rest = '## The rest of the program\n\nZebras, as in {{chapter("toy")}}.'
    rest += ' See {{see_figure("speed")}}.'
    toy.replace(TOY, "## The code", rest)
    toy.make("report")
    assert "Zebras" not in pdf_text(toy) and "is in volume 2" in pdf_text(toy)
    code = run("pdftotext", "build/code.pdf", "-", cwd=toy.root).stdout
    assert "Zebras" in code and "The rung took" not in code
    for here, there, place in (
        ("book", "code", "far-toy-the-rest-of-the-program"),
        ("code", "book", "far-chapter-toy"),
    ):
        command = ["pdftohtml", "-stdout", "-xml", "-i", f"build/{here}.pdf"]
        assert f'href="{there}.' in run(*command, cwd=toy.root).stdout
        places = run("pdfinfo", "-dests", f"build/{there}.pdf", cwd=toy.root).stdout
        assert place in places


def test_a_hand_in_is_one_chapter_with_names_on_its_first_page(toy):
    toy.write("chapters/90-more.nw", '{{part("Appendices")}}\n\n# More\n\nLeft out.\n')
    toy.replace(TOY, "## The code", '## The code\n\nSee {{chapter("more")}}.')
    names = r"Jörg Åberg & \input{x} $(shell touch hacked) 50%"
    toy.make("report", "ONLY=toy", f"AUTHOR={names}")
    assert names in pdf_text(toy, "-l", "1") and not (toy.root / "hacked").exists()
    text = pdf_text(toy)
    assert "The rung took" in text and re.search(r"See Appendix\sA", text)
    assert not re.search("Left out|Scoreboard|Answers to", text)
    toy.make("all", "ONLY=toy")
    assert "Scoreboard" in pdf_text(toy) and "Jörg" not in pdf_text(toy)


@pytest.mark.parametrize(
    "names",
    ["Nguyễn Thị, Jo\u0308rg Łukasz", "王小明, Ольга, Νίκος, محمد", "`id` @x 'y\""],
)
def test_any_name_is_set(toy, names):
    toy.make("report", "ONLY=toy", f"AUTHOR={names}")
    page = unicodedata.normalize("NFKC", pdf_text(toy, "-l", "1"))
    assert all(x in page for x in unicodedata.normalize("NFC", names).split(", "))


@pytest.mark.parametrize(
    "setting, cause",
    [
        ("ONLY=nothing", "not one of"),
        ("AUTHOR=\U0010fffd", "no installed font"),
        ("AUTHOR=a\x1bb", "control character"),
        ("AUTHOR=" + "name " * 99, "too long"),
    ],
)
@pytest.mark.parametrize("goal", ["report", "all"])
def test_a_bad_hand_in_is_refused_at_once(toy, goal, setting, cause):
    assert cause in toy.make(goal, "ONLY=toy", setting, status=2).stderr
    assert not (toy.root / "figures").exists()
    assert not (toy.root / "data/results/local").exists()


def test_a_missing_section_stops_the_build(toy):
    toy.replace(TOY, "## The code", '## The code\n\n{{section("toy/Nowhere")}}')
    assert "no section 'toy/Nowhere'" in toy.make("report", status=2).stderr


def test_the_tarball_has_the_book_and_nothing_private_and_builds(toy, tmp_path):
    toy.write("exercises/toy/rungs.c", "mine")
    toy.write("data/results/laptop/toy/ladder.csv", "mine")
    toy.make("dist")
    with tarfile.open(toy.root / "build/parallel-performance.tar.gz") as tar:
        assert not [n for n in tar.getnames() if re.search("exercises/|laptop", n)]
        tar.extractall(tmp_path)
    toy.root = tmp_path / "parallel-performance"
    for name in ("book.pdf", "code.pdf"):
        assert (toy.root / name).read_bytes().startswith(b"%PDF")
    toy.make("all")
    assert "Doubling" in pdf_text(toy)


def test_the_tarball_leaves_out_no_file_of_the_project():
    from book.ship.release import SHIPPED

    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("this is not a checkout")
    files = run("git", "ls-files").stdout.splitlines()
    folders = tuple(f"{name}/" for name in SHIPPED)
    assert [f for f in files if not f"{f}/".startswith(folders)] == []


def test_installed_programs_outlive_the_build_and_can_be_removed(toy, tmp_path):
    prefix = tmp_path / "my $prefix"
    toy.make("install", f"PREFIX={prefix}")
    # An earlier release gave the link the program's own name.
    (prefix / "bin/parperf-toy").rename(prefix / "bin/toy")
    record = prefix / "lib/parallel-performance/installed.json"
    record.write_text(record.read_text().replace("bin/parperf-toy", "bin/toy"))
    toy.make("install", f"PREFIX={prefix}")
    assert [path.name for path in (prefix / "bin").iterdir()] == ["parperf-toy"]
    toy.make("clean")
    assert "ok" in run(prefix / "bin/parperf-toy", "--check", cwd=tmp_path).stdout
    for name in ("book.pdf", "html/index.html", "html/figures/toy-speed.svg"):
        assert (prefix / "share/doc/parallel-performance" / name).is_file()
    (prefix / "bin/other").write_text("another package's")
    toy.make("uninstall", f"PREFIX={prefix}")
    left = {path.name for path in prefix.rglob("*")}
    assert left == {"bin", "other", "include", "lib", "pkgconfig", "share", "doc"}


def test_another_packages_program_is_not_replaced(toy, tmp_path):
    theirs = tmp_path / "stage/opt/bin/parperf-toy"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("theirs")
    done = toy.make("install", "PREFIX=/opt", f"DESTDIR={tmp_path}/stage", status=2)
    assert "another package's" in done.stderr and theirs.read_text() == "theirs"
    assert not (tmp_path / "stage/opt/lib").exists()
