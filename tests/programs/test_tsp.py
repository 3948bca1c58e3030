"""The samplers and the search."""

import csv
import math

import pytest
from conftest import BUILD, ROOT, rows, run

TSP, SIM = BUILD / "bin/tsp", BUILD / "sim/tsp"
FAST = ["--repeat", 1, "--warm"]
BEST = [0, 5, 8, 3, 10, 4, 7, 9, 2, 1, 6]


def answer(done):
    said = dict(line.split(": ") for line in done.stdout.splitlines())
    return float(said["length"]), [int(city) for city in said["tour"].split()]


def test_every_tour_proves_the_known_optimum(tmp_path):
    out = tmp_path / "tsp.dat"
    length, tour = answer(run(TSP, "--rung", "cpu_every", "--out", out, *FAST))
    assert length == 3304.021 and tour in (BEST, [0, *BEST[:0:-1]])
    points = [tuple(map(float, line.split())) for line in out.read_text().splitlines()]
    assert len(points) == 12 and points[0] == points[-1]
    assert points[0] == pytest.approx((246.1991, 3.8489), abs=1e-4)
    assert sum(map(math.dist, points, points[1:])) == pytest.approx(length, abs=0.01)


@pytest.mark.parametrize("rung", ["cpu_serial", "cpu_packed", "gpu_plain --block 8"])
def test_a_sampler_is_as_lucky_as_a_uniform_one(rung):
    options = ["--size", 6, "--trials", 40, "--attempts", 4000, "--threads", 1]
    (row,) = rows(run(SIM, "--rung", *rung.split(), *options, "--csv"))
    lucky = float(row["notes"].rpartition("lucky=")[2])
    assert lucky == pytest.approx(1 - (1 - 2 / 120) ** 40, abs=0.03)


def test_the_packed_samplers_agree_on_both_processors():
    options = ["--cities", 14, "--trials", 5003, "--rung"]
    assert answer(run(SIM, *options, "cpu_packed")) == answer(
        run(SIM, *options, "gpu_packed")
    )


def test_a_race_between_tied_threads_has_one_winner():
    """Of 256 threads with 12 tours to choose from, many hold the shortest."""
    options = ["--cities", 5, "--trials", 256, "--rung"]
    length, tour = answer(run(SIM, *options, "gpu_raced"))
    best, order = answer(run(SIM, *options, "cpu_every"))
    assert length == best and tour in (order, [0, *order[:0:-1]])


def test_the_tables_of_swaps_reach_different_tours():
    options = ["--rung", "gpu_tabled", "--trials", 1, "--seed"]
    tours = [answer(run(SIM, *options, seed))[1] for seed in range(120)]
    for place in range(1, 11):
        assert {tour[place] for tour in tours} == set(range(1, 11))


@pytest.mark.parametrize("program", [TSP, SIM])
def test_a_file_is_searched(program):
    done = run(program, "--tsplib", ROOT / "data/inputs/ring.tsp", "--seconds", 0.05)
    length, tour = answer(done)
    assert "_search" in done.stderr and sorted(tour) == list(range(1, 25))
    assert length == pytest.approx(24 * 1000 * math.sin(math.pi / 24), abs=12)


def test_the_search_finds_tsplibs_optima(course_data):
    folder = course_data / "tsplib"
    with open(folder / "optima.tsv") as table:
        for line in csv.DictReader(table, delimiter="\t"):
            options = ["--tsplib", folder / (line["name"] + ".tsp"), "--csv"]
            if line["tour_file"] != "-":
                given = ["--tour", folder / line["tour_file"], "--trials", 1, *FAST]
                (row,) = rows(run(TSP, *options, *given))
                assert f"optimum={line['optimum']}" in row["notes"].split()
            if int(line["cities"]) <= 100:
                given = ["--optimum", line["optimum"], "--seconds", 60]
                (row,) = rows(run(TSP, *options, *given))
                assert f"length={line['optimum']}" in row["notes"].split()
