"""enable(), on a GPU or the simulator."""

import copy
import threading
import warnings

import parperf
import pytest
import torch
from device import DEVICE, ON_GPU, SIMULATED, calls, error, randn
from torch import nn

pytestmark = pytest.mark.skipif(not (ON_GPU or SIMULATED), reason="needs a card")
on_a_gpu = pytest.mark.skipif(not ON_GPU, reason="needs a real GPU")


@pytest.fixture(autouse=True)
def enabled():
    torch.manual_seed(1)
    with parperf.enabled():
        yield


def test_it_is_switched_on_and_off_in_silence():
    a = randn(3, 3)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for _ in range(2):
            parperf.disable(), parperf.disable()
            with calls(0):
                a @ a
            with pytest.raises(KeyError), parperf.enabled(), calls(1):
                with parperf.enabled():
                    parperf.enable()
                a @ a
                raise KeyError
            with calls(0):
                a @ a
            parperf.enable()
            with calls(1):
                a @ a


@pytest.mark.parametrize("shape", [(5,), (1, 5), (9, 1), (9, 5), ()])
@pytest.mark.parametrize("beta, alpha", [(1, 1), (0, 2), (-0.5, 3), (1, 0)])
def test_addmm_has_pytorchs_meaning(shape, beta, alpha):
    x, a, b = randn(shape), randn(7, 9).T, randn(7, 5)
    due = torch.addmm(x.double(), a.double(), b.double(), beta=beta, alpha=alpha)
    x = x.fill_(torch.nan) if beta == 0 else x
    with calls(2 if shape else 0):
        assert error(torch.addmm(x, a, b, beta=beta, alpha=alpha), due) < 5e-7
        out = x if shape == (9, 5) else randn(9, 5)
        assert torch.addmm(x, a, b, beta=beta, alpha=alpha, out=out) is out
    assert error(out, due) < 5e-7


def test_any_out_gets_the_result():
    a, b = randn(3, 9, 7), randn(7, 5).expand(3, 7, 5)
    due = a.double() @ b.double()
    for out in (randn(3, 9, 5), randn(0), randn(3, 5, 9).mT):
        assert torch.bmm(a, b, out=out) is out and error(out, due) < 5e-7


def test_mistakes_get_pytorchs_own_errors():
    a = randn(3, 4)
    for bad in [
        lambda: torch.mm(a, a),
        lambda: torch.mm(a[None], a.T[None]),
        lambda: torch.bmm(a, a.T),
        lambda: torch.bmm(a[None], a.T.expand(2, 4, 3)),
        lambda: torch.mm(a, a.T.double()),
        lambda: torch.addmm(a, a, a.T),
        lambda: torch.mm(a, a.T, out=randn(3, 3).double()),
    ]:
        with calls(0), pytest.raises((RuntimeError, IndexError)):
            bad()


def test_other_types_and_tf32_are_left_alone():
    a = randn(8, 8)
    with calls(0):
        for x in (a.bfloat16(), a.double(), a.cfloat()):
            assert (x @ x).dtype == torch.addmm(x, x, x).dtype == x.dtype
        assert (a[:0] @ a).shape == (0, 8) and not (a[:, :0] @ a[:0]).any()
        torch.backends.cuda.matmul.allow_tf32 = True
        try:
            a @ a
        finally:
            torch.backends.cuda.matmul.allow_tf32 = False


def gradients(model, x):
    model.zero_grad()
    model(x).sin().sum().backward()
    return torch.cat([weight.grad.flatten() for weight in model.parameters()])


def perceptron(width):
    layers = nn.Linear(width, 2 * width), nn.Tanh(), nn.Linear(2 * width, 24, False)
    return nn.Sequential(*layers).to(DEVICE)


def test_an_unedited_model_uses_it_forward_and_backward():
    encoder = nn.TransformerEncoderLayer(16, 2, 40, 0, "gelu", batch_first=True)
    for model, count in [(perceptron(16), 5), (encoder.to(DEVICE), None)]:
        x = randn(3, 11, 16)
        due = gradients(copy.deepcopy(model).double(), x.double())
        with calls(count):
            assert error(gradients(model, x), due) < 2e-6


@pytest.mark.parametrize("width", [16, 2048] if ON_GPU else [16])
def test_a_compiled_model_uses_it(width):
    model, x = perceptron(width), randn(width + 1, width)
    due = gradients(copy.deepcopy(model).double(), x.double())
    compiled = torch.compile(model, backend="inductor" if ON_GPU else "aot_eager")
    gradients(compiled, x)
    with calls(5):
        assert error(gradients(compiled, x), due) < 2e-6


@on_a_gpu
@pytest.mark.parametrize("width", [64, 2048])
def test_a_captured_step_replays_with_new_data(width):
    model, x, graph = perceptron(width), randn(width, width), torch.cuda.CUDAGraph()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda.synchronize(), gradients(model, x), torch.cuda.synchronize()
    with calls(5), torch.cuda.graph(graph):
        captured = gradients(model, x)
    for _ in range(2):
        x.normal_(), graph.replay()
        assert captured.equal(gradients(copy.deepcopy(model), x))


@on_a_gpu
def test_threads_keep_to_their_own_streams_and_cards():
    errors, cards = [], torch.cuda.device_count()

    def work(number):
        card = torch.device("cuda", number % cards)
        with torch.cuda.stream(torch.cuda.Stream(card)), torch.cuda.device(0):
            for _ in range(5):
                a = torch.randn(3000, 3000, device=card).sin().cos()
                errors.append(error(a @ a, a.double() @ a.double()))

    threads = [threading.Thread(target=work, args=[n]) for n in range(4)]
    with calls(20):
        [thread.start() for thread in threads]
        [thread.join() for thread in threads]
    assert len(errors) == 20 and all(each < 1e-6 for each in errors)


@on_a_gpu
def test_without_room_for_the_halves_pytorch_does_it():
    a = randn(8192, 8192)
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 1.4 * a.nbytes
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        with calls(0):
            assert (a @ a).shape == a.shape
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
