"""Building with either MPI, and the runner's use of mpirun and host files."""

import shutil

import pytest
from book.project import BookError
from book.run import mpi
from conftest import TOY, Project, rows, run

WRAPPERS = ["mpicc.openmpi", "mpicc.mpich"]


def installed(wrapper):
    if not shutil.which(wrapper):
        pytest.skip(f"{wrapper} is not installed (make setup EXTRAS=1)")
    return f"MPICC={wrapper}"


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_an_experiment_goes_through_mpirun(toy, tmp_path, wrapper):
    toy.replace(TOY, "LIBRARIES =", "LIBRARIES = mpi")
    lines = ["ranks=2 transport=tcp", "ranks=2 nodes=1", "ranks=2 nodes=2", "ranks=all"]
    section = "[ranks]\nquick =" + "".join(f" {x} --size 8\n" for x in lines)
    toy.replace(TOY, "[ladder]", section + "[ladder]")
    hosts = tmp_path / "my hosts, here; true"
    hosts.write_bytes("localhost slots=3\r\n# this machine\r\n".encode("utf-8-sig"))
    done = toy.make("run", f"HOSTFILE={hosts}", installed(wrapper))
    assert "HOSTFILE does not name 2 hosts" in done.stdout
    recorded = toy.read("data/results/local/toy/ranks.csv")
    assert "nodes=1,2," in recorded and "nodes=2" not in recorded
    assert ",8,,3," in recorded
    if wrapper == "mpicc.mpich":
        assert "only Open MPI" in done.stdout and "tcp" not in recorded
    else:
        assert "transport=tcp,2," in recorded or mpi.cpus() < 2


def test_attention_is_right_under_mpich(tmp_path):
    setting = installed("mpicc.mpich")
    book = Project(tmp_path, whole=True)
    book.make("build/bin/attention", setting)
    command = ["mpirun.mpich", "-np", 3, tmp_path / "build/bin/attention"]
    checked = rows(run(*command, "--check", "--csv"))
    assert {row["workers"] for row in checked} == {"3"}
    assert {row["verdict"] for row in checked} == {"ok", "-"}
    assert "no option" in run(*command, "--wrong", status=2).stderr


def test_a_wrapper_that_does_not_work_is_named(toy):
    assert "from false -show" in toy.make("build", "MPICC=false").stderr
    assert "no MPICC=nosuch" in toy.make("build", "MPICC=nosuch", status=2).stderr


@pytest.fixture
def hosts(tmp_path, monkeypatch):
    monkeypatch.setenv("HOSTFILE", str(tmp_path / "hosts"))
    monkeypatch.setenv("BUILD", str(tmp_path))
    monkeypatch.setattr(mpi, "mpirun", lambda: "mpirun")
    return tmp_path / "hosts"


@pytest.mark.parametrize(
    "open_mpi, spread, copy",
    [
        (True, ["--map-by", "ppr:4:node"], "a\nb slots=2\nc slots=4 max_slots=8\nd\n"),
        (False, ["-ppn", "4"], "a\nb:2\nc:4\nd\n"),
    ],
)
def test_ranks_are_spread_over_the_nodes(hosts, monkeypatch, open_mpi, spread, copy):
    monkeypatch.setattr(mpi, "is_open_mpi", lambda _: open_mpi)
    launch, rest = mpi.split(["ranks=16", "nodes=4", "--check"])
    with pytest.raises(BookError, match="not a file"):
        mpi.obstacle(launch)
    hosts.write_text("a\nb:2\n\tc\u00a0slots = 4  max_slots=8 # big\n\nd")
    assert rest == ["--check"] and mpi.obstacle(launch) == ""
    assert mpi.launcher(launch)[-4:] == [*spread, "-np", "16"]
    assert hosts.with_name("hosts-for-mpirun").read_text() == copy


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"a\n-oProxyCommand=x\n", "hosts:2: expected a host"),
        (b"a;b\n", "hosts:1: expected a host"),
        (b"# none\n", "names no host"),
        ("a\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_host_file_is_refused(hosts, data, cause):
    hosts.write_bytes(data)
    with pytest.raises(BookError, match=cause):
        mpi.hosts_in(hosts)
