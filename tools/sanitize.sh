#!/bin/sh
# Run each program's --check under NVIDIA's compute-sanitizer, which watches for
# bad addresses, races in shared memory, misused barriers and unset memory.
set -eu
status=0
for program in $(echo "${ONLY:-$(ls "$BUILD/bin")}" | tr , " "); do
    # Leave out the libraries, whose kernels are not ours to mend.
    rungs=$("$BUILD/bin/$program" --list |
        awk '$3 == "gpu" && $2 != "peer" { printf "%s%s", comma, $1; comma = "," }')
    [ -n "$rungs" ] || continue
    for tool in memcheck racecheck synccheck initcheck; do
        if said=$(compute-sanitizer --tool $tool --error-exitcode 1 \
            "$BUILD/bin/$program" --check --rung "$rungs" 2>&1); then
            echo "$program: $tool is clean"
        else
            echo "$said" | grep -v ' ok ' | head -n 40
            echo "$program: $tool FAILED"
            status=1
        fi
    done
done
exit $status
