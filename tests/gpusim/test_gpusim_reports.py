"""--json and --baseline, and the advice and the samples of a profile."""

import csv
import json

import pytest
from conftest import GPUSIM, run

SOURCE = """#include <stdlib.h>
__global__ void turn(float *x, int width) {
    volatile __shared__ float tile[32 * 33];
    for (int i = 0; i < 32; i++) tile[i * width + threadIdx.x] = i;
    __syncwarp();
    for (int i = 0; i < 32; i++)
        x[blockIdx.x * 32 + threadIdx.x] += tile[threadIdx.x * width + i];
}
__global__ void strips(const float *table, float *out) {
    float sum = 0;
    for (int row = threadIdx.x; row < 512; row += 32)
        sum += table[row * 256 + blockIdx.x];
    if (sum == 1) *out = sum;
}
int main(int, char **argv) {
    float *x;
    cudaMalloc(&x, 1 << 19), cudaMemset(x, 0, 1 << 19);
    if (atoi(argv[1])) turn<<<2048, 32>>>(x, atoi(argv[1]));
    else strips<<<dim3(256, 64), 32>>>(x, x);
    return cudaDeviceSynchronize();
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    (folder / "a é.cu").write_text(SOURCE)
    run(GPUSIM, "a é.cu", "-o", "p", cwd=folder)
    run("./p", "33", cwd=folder, env={"GPUSIM": "--csv saved.csv"})
    return folder / "p"


@pytest.fixture
def simulate(program, tmp_path):
    (tmp_path / "saved.csv").write_bytes(program.with_name("saved.csv").read_bytes())

    def simulate(options, argument, status=0):
        names = {"XDG_CACHE_HOME": str(tmp_path)}
        command = [GPUSIM, *options.split(), "--run", program, argument]
        return run(*command, cwd=tmp_path, env=names, status=status).stderr

    return simulate


def test_a_kernel_that_is_worse_than_its_baseline_fails(simulate, program, tmp_path):
    assert simulate("--baseline saved.csv", "33") == ""
    said = simulate("--baseline saved.csv --json r.json", "32", 4)
    assert (
        "kernel turn: shared_load_passes is 2.097e+06 a launch, and 6.554e+04" in said
    )
    report = json.loads((tmp_path / "r.json").read_text())
    assert {x["kind"] for x in report["findings"]} == {"worse"}
    assert report["kernels"][0]["load_conflicts"] == 2048 * 32 * 31
    assert {x["file"] for x in report["kernels"][0]["lines"]} >= {"a é.cu"}
    run(program, "32", cwd=tmp_path, env={"GPUSIM": "--baseline saved.csv"}, status=4)
    assert "no kernel of the baseline" in simulate(
        "--baseline saved.csv --sample 2", "0", 4
    )


def test_a_baseline_may_have_been_through_a_spreadsheet(simulate, tmp_path):
    rows = [*csv.reader((tmp_path / "saved.csv").read_text().splitlines())]
    with (tmp_path / "again.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(x[::-1] for x in rows)
    simulate("--baseline again.csv", "33"), simulate("--baseline again.csv", "32", 4)
    (tmp_path / "wide.csv").write_text((tmp_path / "saved.csv").read_text(), "utf-16")
    assert "in UTF-8" in simulate("--baseline wide.csv", "33", 2)
    (tmp_path / "cut.csv").write_bytes((tmp_path / "saved.csv").read_bytes() + b"\0x")
    assert "is no baseline" in simulate("--baseline cut.csv", "33", 2)


def test_a_fault_is_in_the_json_and_no_other_file_is_replaced(simulate, tmp_path):
    simulate("--json r.json", "40", 1), simulate("--json r.json", "40", 1)
    [found] = json.loads((tmp_path / "r.json").read_text())["findings"]
    place = found["kind"], found["file"], found["line"], found["kernel"]
    assert place == ("fault", "a é.cu", 4, "turn")
    assert "would write over" in simulate("--json saved.csv", "33", 2)
    assert "of its own" in simulate("--csv saved.csv --baseline saved.csv", "33", 2)


def test_bank_conflicts_get_their_own_advice(simulate):
    assert "-> remove the bank conflicts" in simulate("--profile", "32")


def test_a_sample_moves_no_more_than_the_data_hold(simulate):
    assert ", and 524288 to or from memory" in simulate("--sample 32", "0")
