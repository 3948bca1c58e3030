"""matmul, sort and scan, on whichever device there is."""

import parperf
import pytest
import torch
from device import DEVICE, ON_GPU, SIMULATED, calls, error, randn
from parperf import operators, sorting


@pytest.fixture(autouse=True)
def small_products_too(monkeypatch):
    monkeypatch.setitem(operators.FEWEST, DEVICE, 0)
    torch.manual_seed(1)


def layouts(*shape):
    """The same matrices, stored in each way that a tensor can be."""
    x = randn(*shape)
    wide = randn(*shape[:-1], 2 * shape[-1] + 3)
    yield from (x, x.mT.contiguous().mT, wide[..., 1 : shape[-1] + 1])
    yield from (wide[..., 1:-2:2], x[..., :1, :].expand(shape))


@pytest.mark.parametrize("m, k, n", [(1, 1, 1), (35, 79, 19), (1, 70, 3), (5, 1, 9)])
def test_a_product_reads_any_layout(m, k, n):
    for a in layouts(m, k):
        for b in layouts(k, n):
            with calls(int(ON_GPU or SIMULATED)):
                c = parperf.matmul(a, b)
            errors, sizes = c - a.double() @ b.double(), a.abs() @ b.abs()
            assert (errors.abs() <= 8 * 2**-24 * sizes).all() and c.is_contiguous()


@pytest.mark.parametrize(
    "left, right",
    [
        ((3, 5, 7), (7, 4)),
        ((5, 7), (3, 7, 4)),
        ((2, 1, 5, 7), (3, 7, 4)),
        ((7,), (3, 7, 4)),
        ((5, 7), (7,)),
        ((0, 7), (7, 4)),
        ((5, 0), (0, 4)),
        ((0, 5, 7), (0, 7, 4)),
    ],
)
def test_matmul_broadcasts_and_differentiates_as_pytorch_does(left, right):
    given = [randn(shape, requires_grad=True) for shape in (left, right)]
    exact = [x.detach().double().requires_grad_() for x in given]
    got, due = parperf.matmul(*given), torch.matmul(*exact)
    weights = randn(got.shape)
    got.backward(weights), due.backward(weights.double())
    assert error(got, due) < 5e-7
    assert all(error(x.grad, y.grad) < 5e-7 for x, y in zip(given, exact))


def test_what_matmul_cannot_do_goes_to_pytorch():
    a, b = randn(5, 7), randn(7, 3)
    with calls(0):
        assert parperf.matmul(a.double(), b.double()).equal(a.double() @ b.double())
        assert error(parperf.matmul(a.to_sparse(), b), (a @ b).double()) < 1e-6
        with torch.autocast(DEVICE, torch.bfloat16):
            assert parperf.matmul(a, b).dtype == torch.bfloat16
        of_a = torch.func.grad(lambda x: parperf.matmul(x, b).sum())(a)
        assert error(of_a, b.double().sum(1).expand(5, 7)) < 1e-6
        with pytest.raises(RuntimeError, match="cannot be multiplied"):
            parperf.matmul(a, a)


def test_the_operators_pass_opcheck():
    for shapes in [((9, 7), (7, 5)), ((2, 9, 7), (2, 7, 5))]:
        factors = [randn(shape, requires_grad=True) for shape in shapes]
        torch.library.opcheck(operators.mm, factors)
    keys = randn(50)
    torch.library.opcheck(sorting._sort, (keys, keys.long(), True))
    torch.library.opcheck(sorting._scan, (keys.int()[::2], False))


def test_matmul_compiles_without_a_break():
    a, b = randn(3, 9, 7, requires_grad=True), randn(7, 5)
    compiled = torch.compile(parperf.matmul, backend="aot_eager", fullgraph=True)
    compiled(a, b).sum().backward()
    assert error(a.grad, b.double().sum(1).expand(3, 9, 7)) < 5e-7


@pytest.mark.parametrize("n", [0, 1, 1000, 9001])
@pytest.mark.parametrize("descending", [False, True])
def test_the_sort_is_pytorchs_stable_one(n, descending):
    places = torch.arange(n, device=DEVICE)
    for keys in (randn(2 * n)[::2], (100 * randn(n)).int()):
        due = keys.sort(stable=True, descending=descending)
        with calls(2 * (ON_GPU or SIMULATED)):
            assert parperf.sort(keys, descending=descending).equal(due.values)
            ordered, moved = parperf.sort(keys, places, descending=descending)
        assert ordered.equal(due.values) and moved.equal(due.indices)


def test_floats_sort_by_sign_and_magnitude():
    order = ["-nan", "-inf", "-1", "-0.0", "0", "1e-45", "inf", "nan"]
    keys = torch.tensor([*map(float, order)], device=DEVICE)
    assert parperf.sort(keys.flip(0)).view(torch.int32).equal(keys.view(torch.int32))


@pytest.mark.parametrize("n", [0, 1, 70001])
def test_the_scan_wraps_round(n):
    x = (1e8 * randn(n)).int()
    due = x.cumsum(0, dtype=torch.int32)
    assert parperf.scan(x).equal(due)
    assert parperf.scan(x, exclusive=True).equal(due - x)


def test_bad_arguments_are_named():
    x = randn(4)
    for cause, bad in {
        "one dimension": lambda: parperf.sort(x.view(2, 2)),
        "not torch.int64": lambda: parperf.sort(x.long()),
        "one value": lambda: parperf.sort(x, x[1:]),
        "gradient": lambda: parperf.sort(x.clone().requires_grad_()),
        "not torch.float32": lambda: parperf.scan(x),
    }.items():
        with pytest.raises((TypeError, ValueError), match=cause):
            bad()
