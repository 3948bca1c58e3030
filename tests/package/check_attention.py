"""scaled_dot_product_attention, by name and through enable()."""

import parperf
import pytest
import torch
from device import DEVICE, ON_GPU, SIMULATED, calls, error, randn
from parperf import attention
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention as theirs

ours = parperf.scaled_dot_product_attention
ON_A_CARD = int(ON_GPU or SIMULATED)
on_a_card = pytest.mark.skipif(not ON_A_CARD, reason="needs a card")
on_a_gpu = pytest.mark.skipif(not ON_GPU, reason="needs a real GPU")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(1)


def hooked(q, k, v, attn_mask=None, is_causal=False, **named):
    """What PyTorch's function calls on a GPU. On the CPU it would call another."""
    if ON_GPU:
        return theirs(q, k, v, attn_mask, is_causal=is_causal, **named)
    if attn_mask is not None:
        attn_mask = attn_mask.expand(*q.shape[:3], k.shape[2])
    efficient = torch.ops.aten._scaled_dot_product_efficient_attention
    return efficient(q, k, v, attn_mask, True, 0, is_causal, **named)[0]


def both_passes(function, given, **named):
    given = [x.detach().requires_grad_(x.is_floating_point()) for x in given]
    r = function(*given, **named)
    r.backward(torch.arange(r.numel()).view(r.shape).sin().to(r))
    return [r, *(x.grad for x in given if x.is_floating_point())]


def exactly(given, **named):
    with sdpa_kernel(SDPBackend.MATH):
        given = [x.double() if x.is_floating_point() else x for x in given]
        return both_passes(theirs, given, **named)


def expect_right(function, given, count=2, **named):
    due = exactly(given, **named)
    with calls(count * ON_A_CARD):
        found = both_passes(function, given, **named)
    assert max(error(x, y) for x, y in zip(found, due)) < 2e-6


def heads(batch=2, count=2, m=9, n=13, d=8):
    """Slices of two projections, as a model has them."""
    q, kv = randn(batch, m, count, d), randn(batch, n, 2, count, d)
    return [x.transpose(1, 2) for x in (q, *kv.unbind(2))]


@pytest.mark.parametrize("named", [{}, {"is_causal": True}, {"scale": 0.1}])
def test_both_passes_agree_with_doubles(named):
    expect_right(ours, heads(), **named)


@pytest.mark.parametrize(
    "shape", [(9, 13), (2, 9, 13), (2, 1, 1, 13), (2, 2, 9, 13), (1, 2, 9, 1)]
)
def test_masks_and_biases_broadcast(shape):
    given, mask = heads(), randn(shape) > -0.5
    expect_right(ours, [*given, mask])
    if shape[-1] > 1:  # or its gradient is zero
        expect_right(ours, [*given, randn(shape)])


def test_other_ranks_and_layouts():
    q, k, v = heads()
    expect_right(ours, [q[0], k[0], v[0], randn(9, 13)])
    expect_right(ours, [q[0, 0], k[0, 0].T.contiguous().T, v[0, 0, :, :3]])
    expect_right(
        ours, [x.expand(3, *x.shape) for x in (q, k, v)] + [randn(2, 1, 9, 13)]
    )
    expect_right(ours, [q, k[:, :1], v[:, :1]])
    expect_right(ours, [randn(2, 4, 9, 8), k, v], enable_gqa=True)


@on_a_card
@pytest.mark.parametrize("kind", [torch.bool, torch.float32])
def test_what_a_mask_hides_has_no_effect(kind):
    q, k, v = heads()
    mask = torch.ones(9, 13, dtype=torch.bool, device=DEVICE)
    mask[:, 4] = mask[2] = False
    mask = mask if kind == torch.bool else mask.float().log()
    due = exactly([q, k, v, mask])
    k[:, :, 4], v[:, :, 4] = torch.nan, torch.inf
    found = both_passes(ours, [q, k, v, mask])
    assert max(error(x, y) for x, y in zip(found, due)) < 2e-6
    assert not found[0][:, :, 2].any()


def test_what_it_cannot_do_goes_to_pytorch():
    q, k, v = heads()
    with calls(0):
        assert ours(q, k, v, dropout_p=1.0).shape == q.shape
        assert ours(q, k, v, scale=-1.0).equal(theirs(q, k, v, scale=-1.0))
        for x in (q.bfloat16(), randn(1, 1, 3, 200), q.double().requires_grad_()):
            assert ours(x, x, x).equal(theirs(x, x, x))
        with pytest.raises(RuntimeError):
            ours(q, k[..., :4], v)
        with pytest.raises(RuntimeError):
            ours(randn(2, 4, 9, 8), k, v)


@on_a_card
def test_it_passes_opcheck_and_compiles_without_a_break():
    given = [x.requires_grad_() for x in (*heads(), randn(1, 2, 9, 13))]
    torch.library.opcheck(attention.attend, (*given, False, None))
    compiled = torch.compile(ours, backend="aot_eager", fullgraph=True)
    expect_right(compiled, given)


@on_a_card
@pytest.mark.parametrize("bias", [None, (1, 2, 9, 13), (2, 1, 1, 13)])
def test_enable_takes_pytorchs_own(bias):
    with parperf.enabled():
        given = heads() + ([randn(bias)] if bias else [])
        expect_right(hooked, given, is_causal=not bias)


@on_a_gpu
def test_enable_takes_grouped_heads_and_compiled_models():
    _, k, v = heads(m=33, n=33)
    with parperf.enabled():
        expect_right(theirs, [randn(2, 6, 33, 8), k, v], enable_gqa=True)
        compiled = torch.compile(lambda *x: 2 * theirs(*x, is_causal=True) / 2)
        given = heads(m=33, n=33)
        due = exactly(given, is_causal=True)
        with calls(2):
            found = both_passes(compiled, given)
    assert max(error(x, y) for x, y in zip(found, due)) < 2e-6


@on_a_gpu
@pytest.mark.parametrize("first", [False, True])
def test_either_pass_may_meet_pytorchs_other(first):
    given = [x.requires_grad_() for x in heads(m=45)]
    mask = torch.ones(45, 13, dtype=torch.bool, device=DEVICE).tril(-1)
    with calls(1):
        parperf.enable() if first else None
        r = theirs(*given, mask)
        parperf.disable() if first else parperf.enable()
        r.backward(torch.arange(r.numel()).view(r.shape).sin().to(r))
    parperf.disable()
    found = [r, *(x.grad for x in given)]
    assert max(error(x, y) for x, y in zip(found, exactly([*given, mask]))) < 2e-6


@on_a_gpu
@pytest.mark.parametrize("low", [-1e4, -1e9, torch.finfo().min, -torch.inf])
def test_a_row_of_low_biases_gives_what_pytorch_gives(low):
    given, bias = heads(), torch.zeros(9, 13, device=DEVICE)
    bias[3], bias[:, 5] = low, low
    due = theirs(*given, bias)
    assert error(ours(*given, bias), due.double()) < 1e-3


@on_a_gpu
@pytest.mark.parametrize("peak", [1, 8])
@pytest.mark.parametrize("shape", [(2, 4, 1500, 1500, 64), (64, 4, 50, 50, 32)])
def test_it_is_no_further_from_doubles_than_pytorch_and_repeats_itself(shape, peak):
    q, k, v = heads(*shape)
    given = [peak * q, k, v]
    due, usual = exactly(given), both_passes(theirs, given)
    found, again = both_passes(ours, given), both_passes(ours, given)
    assert all(x.equal(y) for x, y in zip(found, again))
    assert all(error(x, z) <= error(y, z) for x, y, z in zip(found, usual, due))
