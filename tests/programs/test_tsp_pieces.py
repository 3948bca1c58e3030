"""The search of instances that are too large for a table of distances."""

import math
import random
import resource

import pytest
from conftest import complaint, rows, run
from test_tsp import SIM, TSP, answer
from test_tsplib import METRICS, instance, length_of, scattered, solve


def saved(tmp_path, metric, points):
    path = tmp_path / "large.tsp"
    path.write_text(instance(metric, points))
    return ["--tsplib", path]


@pytest.mark.parametrize("metric", METRICS)
def test_both_processors_find_the_same_tour_in_each_metric(tmp_path, metric):
    points = scattered(metric, 5001)
    options = [*saved(tmp_path, metric, points), "--card", "t4", "--rung"]
    length, tour = answer(run(SIM, *options, "gpu_search"))
    assert length == length_of(metric, points, tour)
    assert (length, tour) == answer(run(SIM, *options, "cpu_search"))


def test_the_gpu_takes_cities_whose_numbers_need_17_bits():
    length, tour = answer(run(SIM, "--cities", 70001, "--rung", "gpu_search"))
    assert sorted(tour) == list(range(70001))
    # The best tour of n random points in an area A is about 0.7124 sqrt(n A).
    assert 1 < length / (0.7124 * math.sqrt(70001 * 1e6)) < 1.08


def test_the_walkers_improve_on_the_descent():
    """An untimed run makes the same descents, but hardly any kicks."""
    options = ["--cities", 5001, "--rung", "cpu_search"]
    descended, _ = answer(run(SIM, *options))
    searched, _ = answer(run(TSP, *options, "--seconds", 3, "--threads", 1))
    assert searched < 0.99 * descended


def test_the_most_cities_need_little_memory_and_may_have_a_long_tour(tmp_path):
    """The best tour of this lattice takes 100,000 steps of 30,000."""
    points = [[30000 * x, 30000 * y] for x in range(400) for y in range(250)]
    random.Random(1).shuffle(points)
    options = [*saved(tmp_path, "CEIL_2D", points), "--rung", "cpu_search"]

    def within_a_gigabyte():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    options += ["--seconds", 3, "--threads", 2, "--warm"]
    done = run(TSP, *options, preexec_fn=within_a_gigabyte)
    length, tour = answer(done)
    assert length == length_of("CEIL_2D", points, tour)
    assert 2**31 < 3e9 <= length < 1.1 * 3e9
    assert 3 <= float(done.stdout.rpartition("time:")[2]) < 10


@pytest.mark.parametrize(
    "place, length",
    [
        (lambda i: [7, 7], 0),
        (lambda i: [100 * (i % 2), 0], 200),
        (lambda i: [0, i * 1009 % 6000], 2 * 5999),
    ],
)
def test_cities_may_coincide_or_lie_on_a_line(tmp_path, place, length):
    options = saved(tmp_path, "EUC_2D", [place(i) for i in range(6000)])
    assert answer(run(SIM, *options, "--rung", "cpu_search"))[0] == length


def test_the_search_stops_at_a_known_optimum(tmp_path):
    options = saved(tmp_path, "MAN_2D", [[i, i] for i in range(6000)])
    ids = " ".join(str(i + 1) for i in range(6000))
    (tmp_path / "tour").write_text(f"TOUR_SECTION\n{ids}\n-1\n")
    options += ["--tour", tmp_path / "tour", "--seconds", 1000, "--csv"]
    (row,) = rows(run(TSP, *options))
    assert row["notes"] == "length=23996 optimum=23996"


def test_cities_too_far_apart_are_refused(tmp_path):
    text = instance("EUC_2D", [[4000 * i, 0] for i in range(5001)])
    assert "over 16777216 across" in complaint(solve(tmp_path, text, status=2))


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("--cities 100001", "from 1 to 100000"),
        ("--cities 5001 --trials 9", "sampling takes at most 5000 cities"),
    ],
)
def test_a_limit_is_named(arguments, cause):
    assert cause in complaint(run(TSP, *arguments.split(), status=2))
