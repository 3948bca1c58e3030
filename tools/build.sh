#!/bin/sh
# Compile the programs: build.sh [--go-on] [SIM=1]. One file that does not compile
# does not stop the others. If it is a .cu file, its program is built without it,
# and with --go-on that counts as success.
set -eu
status=2
if [ "${1:-}" = --go-on ]; then
    [ "${STRICT:-0}" != 0 ] || status=0
    shift
fi
# make hands down the ONLY of its command line, even where a goal has cleared it.
set -- "$@" ONLY="${ONLY:-}"
"$MAKE" -k -j"$JOBS" -f tools/compile.mk "$@" programs && exit
"$MAKE" -j"$JOBS" -f tools/compile.mk "$@" salvage
exit $status
