#!/bin/sh
# Run each program's --check under NVIDIA's compute-sanitizer, which watches for
# bad addresses, races in shared memory, misused barriers and unset memory.
set -eu
nvcc=$(sed -n "s/^NVCC := '\(.*\)'$/\1/p" "$BUILD/config.mk")
sanitizer=$(PATH=${nvcc:+$(dirname "$nvcc"):}$PATH command -v compute-sanitizer) || {
    echo "error: nothing was checked, for compute-sanitizer is not installed." \
        "It comes with NVIDIA's full toolkit; make check uses the simulator." >&2
    exit 2
}
status=0 checked=
for program in $(echo "${ONLY:-$(ls "$BUILD/bin")}" | tr , " "); do
    # Leave out the libraries, whose kernels are not ours to mend.
    rungs=$("$BUILD/bin/$program" --list | awk '$3 == "gpu" && $2 != "peer" &&
        !/\[skipped/ { printf "%s%s", comma, $1; comma = "," }')
    [ -n "$rungs" ] || continue
    tools="memcheck racecheck synccheck initcheck"
    # PyTorch's TF32 product sets off initcheck, and its attention, which every check
    # of training runs, racecheck. The same kernels of ours get all four tools in
    # tensor-gemm and flash-attention.
    [ "$program" != training ] || rungs=gpu_library tools="memcheck synccheck initcheck"
    checked=yes
    for tool in $tools; do
        if said=$("$sanitizer" --tool "$tool" --error-exitcode 1 --report-api-errors no \
            "$BUILD/bin/$program" --check --rung "$rungs" 2>&1); then
            echo "$program: $tool is clean"
        else
            # The sanitizer's own lines, and any verdict or error of the program's.
            echo "$said" | grep -E '^=====|WRONG|error:' | head -n 40
            echo "$program: $tool FAILED"
            status=1
        fi
    done
done
[ -n "$checked" ] || {
    echo "error: nothing was checked, for no GPU rung can run here; --list says why" >&2
    exit 2
}
exit $status
