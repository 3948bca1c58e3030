#!/bin/sh
# Find the compilers and libraries, and describe them in $BUILD/config.mk.
# Everything compiled depends on that file, so it changes only when they do.
set -eu
BUILD=${BUILD:-build}
CC=${CC:-cc}
cxx_named=${CXX:-}
CXX=${CXX:-g++}
mkdir -p "$BUILD"

fail() {
    echo "error: $*" >&2
    exit 2
}

wanted() {
    case " ${WITHOUT:-} " in *" $1 "*) return 1 ;; esac
}

# Does a program that does nothing build with these flags?
builds() {
    echo 'int main(void) { return 0; }' |
        $CC -x c - -x none -o "$BUILD/probe.$$" "$@" 2>/dev/null &&
        rm -f "$BUILD/probe.$$"
}

describe_cpu() {
    builds -fopenmp ||
        fail "$CC cannot build OpenMP programs; run make setup, or set CC"
    arch=-march=${CPU_ARCH:-native}
    if ! builds "$arch"; then
        [ -z "${CPU_ARCH:-}" ] || fail "$CC does not know CPU_ARCH=$CPU_ARCH"
        arch=
    fi
    echo "CC := $CC"
    echo "CXX := $CXX"
    echo "CPU_FLAGS := $arch"
    # "native" means other instructions on another host that shares this folder.
    echo "CPU_ID := $($CC ${arch:+"$arch"} -dM -E -x c /dev/null | sort | cksum | tr ' ' -)"
}

# shellcheck source=tools/configure_cuda.sh
. tools/configure_cuda.sh

# OpenACC is compiled into a helper program: by nvc, by gcc for the GPU if its
# offload compiler is installed, or else by gcc for the host alone.
describe_openacc() {
    offload="-foffload=nvptx-none -foffload-options=-lm
        -foffload-options=nvptx-none=-misa=sm_80"
    # shellcheck disable=SC2086 # a list of flags
    if command -v nvc >/dev/null; then
        command="nvc -acc=gpu,host"
    elif echo 'int main(void) { int n = 0; _Pragma("acc parallel copy(n)") n++; }' |
        $CC -x c - -o "$BUILD/probe.$$" -fopenacc -fcf-protection=none \
            $offload 2>/dev/null && rm "$BUILD/probe.$$"; then
        command="$CC -fopenacc -fcf-protection=none -no-pie \$(WARNINGS)"
        command="$command $(printf '%s ' $offload)"
    elif builds -fopenacc -foffload=disable; then
        command="$CC -fopenacc -foffload=disable \$(WARNINGS)"
    else
        return 0
    fi
    echo "FOUND += openacc"
    echo "ACC_COMPILE := $command"
}

describe_library() {
    compile=$(pkg-config --cflags "$1" 2>/dev/null) || compile=
    link=$(pkg-config --libs "$1" 2>/dev/null) || link=-l$1
    # shellcheck disable=SC2086 # a list of flags
    builds $link || return 0
    echo "FOUND += $1"
    echo "CFLAGS_$1 := $compile"
    echo "LIBS_$1 := $link"
}

# Open MPI's wrapper and MPICH's both answer -show with a compiler's command line.
# A program must be started by the launcher of the MPI that it was built with.
describe_mpi() {
    mpicc=$(command -v "${MPICC:-mpicc}") || {
        [ -z "${MPICC:-}" ] || fail "there is no MPICC=$MPICC"
        return 0
    }
    flags=$("$mpicc" -show 2>/dev/null | cut -s -d ' ' -f 2- | tr ' ' '\n')
    compile=$(echo "$flags" | grep -E '^-([ID]|pthread)' | tr '\n' ' ')
    link=$(echo "$flags" | grep -E '^(/|-([Ll]|Wl,|Xlinker|rpath|pthread|-))' | tr '\n' ' ')
    # shellcheck disable=SC2086 # lists of flags
    builds -include mpi.h $compile -Wl,-u,MPI_Init $link || {
        echo "$CC cannot build with the flags from $mpicc -show: building without MPI" >&2
        return 0
    }
    echo "FOUND += mpi"
    echo "CFLAGS_mpi := $compile"
    echo "LIBS_mpi := $link"
    echo "MPIRUN := ${MPIRUN:-$(echo "$mpicc" | sed 's|mpicc\([^/]*\)$|mpirun\1|')}"
}

libraries=$({
    echo mpi
    sed -n 's/^LIBRARIES *= *//p' tangled/*/program.mk
} | tr ' ' '\n' | sort -u | tr '\n' ' ')

trap 'rm -f "$BUILD/config.$$" "$BUILD/probe.$$"' EXIT
trap 'exit 130' HUP INT TERM
{
    echo "# STRICT=${STRICT:-} SANITIZE=${SANITIZE:-}"
    echo "KNOWN := $libraries"
    describe_cpu
    describe_cuda
    describe_simulator
    for name in $libraries; do
        case $name in cuda | cublas | cusparse | cub | ptx | hopper) continue ;; esac
        wanted "$name" || continue
        case $name in
        openacc) describe_openacc ;;
        mpi) describe_mpi ;;
        *) describe_library "$name" ;;
        esac
    done
} >"$BUILD/config.$$"
cmp -s "$BUILD/config.$$" "$BUILD/config.mk" ||
    mv "$BUILD/config.$$" "$BUILD/config.mk"
