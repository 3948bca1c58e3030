#!/bin/sh
# On a GPU, write what the broken programs of the first chapters print, alone and
# under compute-sanitizer. The chapters quote these files.
set -eu
out=${1:-tests/examples}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for each in overrun:memcheck host-pointer:memcheck large-block:memcheck \
    race:racecheck unset:initcheck stale:racecheck; do
    name=${each%:*} tool=${each#*:}
    cp "tangled/examples/$name.cu" "$scratch"
    (
        cd "$scratch"
        nvcc -arch=native -lineinfo "$name.cu" -o "$name"
        echo "\$ ./$name"
        "./$name"
        echo "\$ compute-sanitizer --tool $tool ./$name"
        compute-sanitizer --tool "$tool" --print-limit 1 --show-backtrace no \
            "./$name" || true
    ) >"$out/$name.txt" 2>&1 &
done
wait
