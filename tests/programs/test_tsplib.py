"""The reader of TSPLIB's files."""

import itertools
import math
import random
from functools import reduce
from operator import add

import pytest
from conftest import complaint, rows, run
from test_tsp import TSP, answer

HEAD = "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: "
POINTS = "\nNODE_COORD_SECTION\n1 0 0\n2 30 40\n3 30 0\n4 0 40\nEOF\n"
PLANE = HEAD + "EUC_2D" + POINTS
DISPLAY = POINTS.replace("NODE_COORD", "DISPLAY_DATA")
IN_SPACE = "NODE_COORD_TYPE: THREED_COORDS\n"
SPACE = POINTS.replace("0\n", "0 7\n")
FIXED = "FIXED_EDGES_SECTION\n1 2\n-1\n"


def listed(form, numbers):
    return f"{HEAD}EXPLICIT\nEDGE_WEIGHT_FORMAT: {form}\nEDGE_WEIGHT_SECTION\n{numbers}"


def solve(tmp_path, text, *more, status=0):
    path = tmp_path / 'a "case", 1.tsp'
    path.write_bytes(text.encode())
    return run(TSP, "--tsplib", path, "--seconds", 0.01, *more, status=status)


@pytest.mark.parametrize(
    "text, length",
    [
        (PLANE, 140),
        ("\ufeff" + PLANE.replace("\n", " \r\n").replace(":", " :"), 140),
        ("COMMENT: Zürich: " + "x" * 500 + "\n" + PLANE[:-5], 140),
        (HEAD + "ATT" + POINTS, 46),
        (PLANE.lower(), 140),
        (PLANE.title().replace("Section", "Section :"), 140),
        (PLANE.replace("TSP", "TSP (M.~Hofmeister)"), 140),
        ("NODE_COORD_TYPE : TWOD_COORDS\n" + PLANE.replace("30", "3.0e+01"), 140),
        (listed("UPPER_ROW", "5 3 4 4 3 5" + DISPLAY).lower(), 14),
        (IN_SPACE + listed("UPPER_ROW", "5 3 4 4 3 5" + SPACE), 14),
        (listed("UPPER_ROW", "5 3 4 4\n3 5"), 14),
        (listed("LOWER_DIAG_ROW", "0 5 0 3 4 0 4 3 5 0\nEOF"), 14),
        (listed("FULL_MATRIX", "0 5 3 4 5 0 4 3 3 4 0 5 4 3 5 0\n"), 14),
    ],
)
def test_each_form_of_file_is_read(tmp_path, text, length):
    assert answer(solve(tmp_path, text))[0] == length


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "the file is empty"),
        ("NAME: nothing", "DIMENSION and EDGE_WEIGHT_TYPE"),
        (PLANE.replace("TSP", "ATSP"), "symmetric"),
        (PLANE.replace("EUC_2D", "XRAY1"), "GEO or EXPLICIT, not 'XRAY1'"),
        (PLANE.replace("EUC_2D", "MAN_3D"), "a city's number"),
        (PLANE.replace("NODE", FIXED + "NODE"), ":4: fixed edges are not"),
        (PLANE.replace("EOF", FIXED.lower()), ":9: fixed edges are not"),
        (PLANE.replace(": 4", ": 0"), "DIMENSION"),
        (PLANE.replace(": 4", ": 4000"), "too short"),
        (PLANE.replace(": 4", ": 100000"), "too short"),
        (PLANE.replace(": 4", ": 100001"), "from 1 to 100000, found '100001'"),
        (listed("UPPER_ROW", "1").replace(": 4", ": 5001"), "at most 5000 cities"),
        (PLANE.replace(": 4", ": 3"), "4 0 40"),
        (PLANE.replace("4 0 40\n", ""), "found 'EOF'"),
        (PLANE.replace("4 0 40", "3 0 40"), "second line for city '3'"),
        (PLANE.replace("0 40\nE", "0 nan\nE"), "a coordinate"),
        (PLANE.replace("0 40\nE", "0 1e300\nE"), "apart"),
        (listed("UPPER", "5 3 4 4 3 5"), "not 'UPPER'"),
        (listed("UPPER_ROW", "5 3 4 4 3 -5"), "a distance"),
        (listed("FULL_MATRIX", "0 5 3 4 6 0 4 3 3 4 0 5 4 3 5 0"), "not symmetric"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_written(tmp_path, text, cause):
    done = solve(tmp_path, text, "--out", tmp_path / "out", status=2)
    assert cause in complaint(done) and not (tmp_path / "out").exists()


def test_a_tour_that_beats_the_stated_optimum_is_wrong(tmp_path):
    done = solve(tmp_path, PLANE, "--optimum", 141, status=1)
    assert "beats the optimum" in done.stderr


def legs(tour):
    return zip(tour, tour[1:] + tour[:1])


TRIANGLES = ["UPPER", "LOWER", "UPPER_DIAG", "LOWER_DIAG"]
LAYOUTS = [f"{part}_{by}" for part in TRIANGLES for by in ("ROW", "COL")]


@pytest.mark.parametrize("layout", ["FULL_MATRIX", *LAYOUTS])
def test_each_layout_puts_the_distances_in_their_places(tmp_path, layout):
    """Each edge is a different power of two, so a length tells which were used."""
    edges = list(itertools.combinations(range(6), 2))
    random.Random(1).shuffle(edges)

    def weight(i, j):
        return 0 if i == j else 2 ** edges.index((min(i, j), max(i, j)))

    cells = list(itertools.product(range(6), repeat=2))
    if layout.endswith("COL"):
        cells = [(i, j) for j, i in cells]
    if layout != "FULL_MATRIX":
        side = 1 if layout.startswith("UPPER") else -1
        least = 0 if "DIAG" in layout else 1
        cells = [(i, j) for i, j in cells if side * (j - i) >= least]
    text = listed(layout, " ".join(str(weight(*cell)) for cell in cells))
    length, tour = answer(solve(tmp_path, text.replace(": 4", ": 6")))
    assert length == sum(weight(a - 1, b - 1) for a, b in legs(tour))
    tours = itertools.permutations(range(6))
    assert length == min(sum(weight(*leg) for leg in legs(t)) for t in tours)


def over_the_earth(a, b):
    (p, x), (q, y) = (
        [3.141592 * (int(v) + 5 * (v - int(v)) / 3) / 180 for v in c] for c in (a, b)
    )
    cosine = math.sin(p) * math.sin(q) + math.cos(p) * math.cos(q) * math.cos(x - y)
    return int(6378.388 * math.acos(min(cosine, 1)) + 1)


def distance(metric, a, b):
    steps = [abs(u - v) for u, v in zip(a, b)]
    # Add from the left, as TSPLIB does. From Python 3.12, sum rounds otherwise.
    square, total = reduce(add, (step * step for step in steps)), reduce(add, steps)
    if metric == "GEO":
        return over_the_earth(a, b)
    return {
        "EUC": int(math.sqrt(square) + 0.5),
        "CEI": math.ceil(math.sqrt(square)),
        "MAN": int(total + 0.5),
        "MAX": max(int(step + 0.5) for step in steps),
        "ATT": math.ceil(math.sqrt(square / 10)),
    }[metric[:3]]


METRICS = "EUC_2D EUC_3D MAN_2D MAN_3D MAX_2D MAX_3D CEIL_2D ATT GEO".split()


def scattered(metric, n):
    draw, reach = random.Random(n).uniform, 80 if metric == "GEO" else 1e5
    axes = range(3 if metric.endswith("3D") else 2)
    return [[round(draw(-reach, reach), 2) for _ in axes] for _ in range(n)]


def instance(metric, points):
    lines = (" ".join(map(str, [i, *point])) for i, point in enumerate(points, 1))
    head = HEAD.replace("4", str(len(points))) + metric
    return "\n".join([head, "NODE_COORD_SECTION", *lines])


def length_of(metric, points, tour):
    assert sorted(tour) == list(range(1, len(points) + 1))
    return sum(distance(metric, points[a - 1], points[b - 1]) for a, b in legs(tour))


@pytest.mark.parametrize("metric", METRICS)
def test_each_metric_gives_tsplibs_distances(tmp_path, metric):
    points, out = scattered(metric, 60), tmp_path / "out"
    length, tour = answer(solve(tmp_path, instance(metric, points), "--out", out))
    assert length == length_of(metric, points, tour)
    written = [list(map(float, line.split())) for line in out.read_text().splitlines()]
    assert written == [points[city - 1] for city in tour + tour[:1]]


def test_a_tour_file_may_be_in_lower_case(tmp_path):
    (tmp_path / "tour").write_text("type: tour\ntour_section\n1 3 2 4\n-1\n")
    (row,) = rows(solve(tmp_path, PLANE, "--tour", tmp_path / "tour", "--csv"))
    assert row["notes"] == "length=140 optimum=140"
