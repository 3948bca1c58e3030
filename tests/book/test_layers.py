"""Each layer uses only those below it, in its includes and in its object files."""

import ctypes
import re
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from book.project import files_under
from conftest import BUILD, PROGRAMS, ROOT, chapter_of, run

TANGLED = ROOT / "tangled"
SOURCES = [
    p for p in files_under(TANGLED) if re.fullmatch(r"\.(cu?h?|h|def)", p.suffix)
]

# From the bottom up.
LAYERS = [{"gpusim"}, {"parperf"}, {"basics"}, {"readers"}, {"harness"}]
# A program may use an earlier one only if it solves the very same problem.
SAME_PROBLEM = [
    ["operators", "coalescing"],
    ["sparse", "graphs"],  # a search is a product in which "or" does the adding
    ["matmul", "sgemm", "tensor-gemm"],
    ["attention", "flash-attention"],
]


def top(path):
    return path.relative_to(TANGLED).parts[0]


def usable_from(folder):
    allowed = {folder}
    for layer in LAYERS:
        allowed |= layer
        if folder in layer:
            return allowed
    for group in SAME_PROBLEM:
        if folder in group:
            allowed.update(group[: group.index(folder)])
    return allowed


def includes(path):
    names = re.findall(r'(?m)^#(?:include|define \w+_LIST) "(.+)"', path.read_text())
    return {TANGLED / name if "/" in name else path.with_name(name) for name in names}


def test_no_file_includes_one_from_above_or_beside():
    uses = {(path, used) for path in SOURCES for used in includes(path)}
    assert (TANGLED / "harness/library.h", TANGLED / "parperf/core/pp.h") in uses
    assert not [
        f"{path} includes {used}"
        for path, used in uses
        if top(used) not in usable_from(top(path))
    ]


def test_no_file_includes_itself_by_way_of_others():
    graph = {path: includes(path) for path in SOURCES}
    assert set(TopologicalSorter(graph).static_order()) == set(SOURCES)


def symbols(*folders):
    """The names that each source file's object defines, and those that it needs."""
    objects = {
        str(path): source
        for source in SOURCES
        for folder in folders
        for name in (source.name, source.stem)
        for path in [BUILD / folder / source.parent.relative_to(TANGLED) / f"{name}.o"]
        if path.exists()
    }
    defined, needed = defaultdict(set), set()
    listing = run("nm", "--extern-only", "--portability", "-A", *objects).stdout
    for path, name, kind in re.findall(r"(?m)^(.+): (\S+) (\w)", listing):
        if kind in "Uwv":
            needed.add((objects[path], name))
        else:
            defined[name].add(objects[path])
    return defined, needed


BUILDS = pytest.mark.parametrize("folders", [["obj"], ["sim-obj", "gpusim-obj"]])


@BUILDS
def test_no_object_needs_a_symbol_from_above_or_beside(folders):
    defined, needed = symbols(*folders)
    defined = defaultdict(set, {name: {*map(top, x)} for name, x in defined.items()})
    assert defined["harness_main"] == {"harness"}
    assert not [
        f"{source} needs {name} from {defined[name]}"
        for source, name in needed
        if defined[name] and not defined[name] & usable_from(top(source))
    ]


@BUILDS
def test_the_harness_has_no_ring_of_calls(folders):
    defined, needed = symbols(*folders)
    calls = defaultdict(set)
    for source, name in needed:
        calls[source] |= {
            x for x in defined[name] if top(x) == top(source) == "harness"
        }
    assert any(calls.values()) and list(TopologicalSorter(calls).static_order())


# The simulator's layers, from the bottom up. Those in one set stand side by side.
SIMULATOR = [
    {"base"},
    {"ptx", "reports"},
    {"engine"},
    {"device"},
    {"checks", "profile"},
    {"driver"},
    {"runtime", "nvrtc"},
    {"libraries"},
    {"command"},
]


def layer_of(path):
    return path.relative_to(TANGLED).parts[1]


def may_use(user, used):
    height = {name: i for i, layer in enumerate(SIMULATOR) for name in layer}
    a, b = layer_of(user), layer_of(used)
    return a == b or height[b] < height[a]


def test_the_simulator_keeps_to_its_layers():
    defined, needed = symbols("gpusim-obj")
    libc = ctypes.CDLL(None)  # The driver stands in for some of its functions.
    needed = {(user, name) for user, name in needed if not hasattr(libc, name)}
    uses = {(user, used) for user, name in needed for used in defined[name]}
    uses |= {(x, used) for x in SOURCES if top(x) == "gpusim" for used in includes(x)}
    assert {layer_of(user) for user, _ in uses} == set().union(*SIMULATOR)
    assert not [pair for pair in uses if not may_use(*pair)]


def test_the_runtime_reaches_the_device_only_through_the_driver():
    defined, needed = symbols("gpusim-obj")
    reached = {
        layer_of(used)
        for user, name in needed
        for used in defined[name]
        if layer_of(user) == "runtime" and user.name != "embed.c"
    }
    assert reached == {"base", "driver", "runtime"}


@pytest.mark.parametrize("layer", ["engine", "device", "checks", "profile"])
def test_the_device_and_its_parts_have_no_globals_and_never_exit(layer):
    objects = list((BUILD / "gpusim-obj/gpusim" / layer).rglob("*.o"))
    listing = run("nm", "--format=sysv", *objects).stdout
    assert "FUNC" in listing
    assert not re.findall(r"(?m)^.*OBJECT.*\|\.t?(?:bss|data)(?:\.rel)?$", listing)
    assert not re.findall(r"(?m)^(?:_?exit|abort|conclude) ", listing)


@pytest.mark.parametrize("name", ["basics", "harness", "readers"])
def test_only_its_own_appendix_writes_a_shared_folder(name):
    assert {chapter_of(path) for path in files_under(TANGLED / name)} == {name}


@BUILDS
def test_the_library_neither_prints_nor_exits_nor_calls_a_peer(folders):
    _, needed = symbols(*folders)
    names = {name for source, name in needed if top(source) == "parperf"}
    banned = r"printf|puts|write|perror|^_?exit|abort$|assert|getenv"
    banned += "|blas|cub|cusparse|sieve_"
    assert "free" in names
    assert not [n for n in names if re.search(banned, n) and "__cxa" not in n]


def test_no_program_assigns_to_the_options():
    assignment = r"\boptions\.[\w.\[\]]+\s*([-+|&]?=[^=]|\+\+|--)|&options\."
    own = [path for path in SOURCES if path.parent.name in PROGRAMS]
    assert own and not [p for p in own if re.search(assignment, p.read_text())]
