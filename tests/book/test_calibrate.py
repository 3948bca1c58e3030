"""make calibrate recovers a model's constants from measurements."""

import random

import pytest
from book.calibrate import command, products
from conftest import ROOT

DATA = ROOT / "data/calibration/h100"


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    pytest.importorskip("scipy")
    monkeypatch.chdir(ROOT)


def committed(model):
    return command.text_of(command.find_chunk(model.CHAPTER, model.CHUNK)[1])


def test_times_that_are_far_off_are_found_again():
    true, draw, rows = products.times_in(committed(products)), random.Random(1), []
    for _ in range(300):
        row = {name: str(10 ** draw.uniform(-1, 1)) for name in products.COSTS}
        row["kernel"] = str(draw.choice([1, 9]))
        row["microseconds"] = str(products.estimate(products.terms_of(row), true))
        rows.append(row)
    found = products.least_squares(rows, [3 * time for time in true])
    for kernel, times in [(1, 1), (9, 1), (2, 3)]:  # no row has kernel 2
        own = slice(4 * kernel - 4, 4 * kernel)
        assert found[own] == pytest.approx([times * x for x in true[own]], rel=0.01)


@pytest.mark.parametrize("model", command.MODELS, ids=lambda model: model.CHAPTER)
def test_the_committed_constants_are_what_the_committed_data_give(model):
    if not (DATA / model.DATA).exists():
        pytest.skip("the reference machine has not been calibrated")
    fitted = model.fit(command.load(DATA / model.DATA), committed(model))
    numbers = [products.times_in(x) for x in ("\n".join(fitted), committed(model))]
    assert numbers[0] == pytest.approx(numbers[1], rel=0.02, abs=0.002)
