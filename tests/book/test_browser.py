"""The web edition in a real browser, at a phone's width and at a desktop's."""

import re
import shutil

import pytest
from conftest import ROOT

webdriver = pytest.importorskip("selenium.webdriver", reason="make setup EXTRAS=1")
waiting = pytest.importorskip("selenium.webdriver.support.wait")
pytestmark = pytest.mark.skipif(
    not shutil.which("chromedriver"), reason="make setup EXTRAS=1"
)
PHONE, DESKTOP = 390, 1280
# Draws an SVG, and returns the colours at some points, given as shares of its size.
COLOURS = """
const [svg, width, points, done] = arguments, image = new Image();
image.onload = () => {
    const height = width * image.height / image.width;
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(image, 0, 0, width, height);
    done(points.map(([x, y]) =>
        [...pen.getImageData(x * width, y * height, 1, 1).data].slice(0, 3)));
};
image.src = "data:image/svg+xml," + encodeURIComponent(svg);
"""


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.add_argument("--headless=new")
    options.add_argument("--no-sandbox")  # which root needs
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        yield driver


@pytest.fixture(params=[PHONE, DESKTOP])
def width(request, chromium):
    screen = {"width": request.param, "height": 800, "deviceScaleFactor": 1}
    chromium.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", {**screen, "mobile": False}
    )
    yield request.param
    assert chromium.get_log("browser") == []


@pytest.fixture
def visit(chromium, web_edition, width):
    """Opens a page as a file, and returns a function that finds its elements."""

    def open_page(name):
        chromium.get(f"{web_edition.as_uri()}/{name}")
        return lambda selector: chromium.find_elements("css selector", selector)

    return open_page


def test_no_page_scrolls_sideways_and_every_figure_can_be_read(
    visit, chromium, web_edition
):
    for page in web_edition.glob("*.html"):
        if page.stem.startswith("sim-"):  # these appendices are long, and alike
            continue
        visit(page.name)
        spill, figures = chromium.execute_script(
            """const root = document.documentElement;
            return [root.scrollWidth - root.clientWidth,
                    [...document.images].map(x => [x.currentSrc, x.width])]"""
        )
        assert spill <= 0, page.name
        for source, shown in figures:
            svg = (web_edition / "figures" / source.split("/")[-1]).read_text()
            drawn = float(re.search(r'viewBox="0 0 (\d+)', svg)[1])
            assert 13 * shown / drawn >= 10, source  # the size of its letters


def test_every_bar_of_every_ladder_is_drawn(visit, chromium, web_edition, width):
    visit("index.html")
    bar = re.compile(r"<polygon fill = 'rgb\((.*?)\)' points = '(.*?) '/>")
    ladders = list(web_edition.glob("figures/*ladder*.svg"))
    assert any("transpose" in path.name for path in ladders)
    for path in ladders:
        svg = path.read_text()
        across, down = map(float, re.search(r'viewBox="0 0 (\d+) (\d+)', svg).groups())
        bars = bar.findall(svg)
        assert len(bars) == len(re.findall(r">[cg]pu_\w+<", svg)), path.name
        points, colours = [], []
        for colour, corners in bars:
            left, foot, right, _, _, top = map(float, re.split("[ ,]", corners)[:6])
            if right - left > 20:  # or its whisker may cover it
                points.append([(left + 6) / across, (3 * top + foot) / 4 / down])
                colours.append([int(part) for part in colour.split(",")])
        assert chromium.execute_async_script(COLOURS, svg, width, points) == colours


def test_the_sidebar_has_the_chapters_the_sections_and_the_manual(visit, width):
    find = visit("transpose.html")
    assert find("nav")[0].is_displayed() == (width == DESKTOP)
    if width == PHONE:
        find("header button")[0].click()
    assert len(find("nav a[href^=manual]")) == len(list(ROOT.glob("docs/*.md")))
    assert find("nav details:not([open]) a[href^='harness']")
    find("nav a[href$='#transpose-summary']")[0].click()
    assert find("nav")[0].is_displayed() == (width == DESKTOP)
    assert find(":target")[0].text.endswith("Summary")


def test_plumbing_is_folded_until_a_link_leads_into_it(visit):
    chunk = visit("transpose.html")("main details .chunk")[-1]
    assert not chunk.is_displayed()
    find = visit(f"transpose.html#{chunk.get_attribute('id')}")
    assert find(":target")[0].is_displayed()


def test_all_of_the_scoreboard_is_in_view(visit, chromium, width):
    (table,) = visit("report.html")(".cards .wide")
    hidden = table.get_property("scrollWidth") - table.get_property("clientWidth")
    assert hidden <= 0


@pytest.mark.parametrize(
    "words, best",
    [
        ("bank  CONFLICT", "transpose.html#transpose-version-3"),
        ("setmaxnreg", "tensor-gemm.html#"),
        ("slurm", "manual-clusters.html"),
    ],
)
def test_search_needs_no_network(visit, chromium, words, best):
    find = visit("index.html")
    find("input")[0].send_keys(f"{words}\n")
    hits = waiting.WebDriverWait(chromium, 60).until(lambda _: find("#hits a"))
    assert best in hits[0].get_attribute("href")
    assert words.split()[0] in find("#hits li")[0].text.lower()


def test_what_is_searched_for_stays_text(visit):
    find = visit("search.html?q=%3Cimg+src%3Dx%3E+(%5B")
    assert "<img src=x> ([" in find("#count")[0].text and not find("main img")
