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
    checked=yes
    for tool in memcheck racecheck synccheck initcheck; do
        # Two of PyTorch's kernels fail one tool each: its attention, which every
        # check of training runs, and its TF32 product, in a rung with no kernel of ours.
        watched=$rungs
        set --
        case $program:$tool in
        training:racecheck) set -- --kernel-name-exclude kns=fmha_cutlass ;;
        training:initcheck) watched=$(echo "$rungs" | sed 's/gpu_tf32,//') ;;
        esac
        if said=$("$sanitizer" --tool $tool --error-exitcode 1 --report-api-errors no "$@" \
            "$BUILD/bin/$program" --check --rung "$watched" 2>&1); then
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
