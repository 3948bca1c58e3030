#!/bin/sh
# The formatter, the linters and the type checker, on the source and the tests.
# shellcheck disable=SC2086 # lists of flags and of files are meant to split
set -eu
BUILD=${BUILD:-build}

sources() {
    find tangled tests -name "$1" ! -path 'tests/tricks/*' | sort
    find "$BUILD/lint/assignments" -name "$1" | sort
}

# shellcheck disable=SC2016 # the inner shell expands these
tidy() {
    pattern=$1
    shift
    sources "$pattern" | xargs -r -P "$(getconf _NPROCESSORS_ONLN)" -I FILE \
        sh -c 'said=$(clang-tidy --quiet "$@" \
            -iquote "${1%/*/*}" 2>&1) || { echo "$said"; exit 1; }' \
        sh FILE -- -Itangled -Itests -DBUILD_FLAGS='""' $flags "$@"
}

echo "clang-format"
for pattern in '*.c' '*.h' '*.cu' '*.cuh'; do
    find tangled tests assignments -name "$pattern" \
        -exec clang-format --dry-run -Werror {} +
done

echo "shellcheck"
shellcheck -x tools/*.sh tools/gradescope/* .ci/run

echo "flake8 and mypy"
flake8 tools tests tangled packages
# shellcheck disable=SC2046 # no name in tangled/ has a space
mypy tools $(find tangled -mindepth 2 -maxdepth 2 -name '*.py' ! -name helper.py) \
    tangled/gpusim/python packages/gpusim/*.py
# These share their names, and the package's folder is not named for it.
mkdir -p "$BUILD/lint"
rm -rf "$BUILD/lint/parperf" && cp -r tangled/parperf/python "$BUILD/lint/parperf"
for script in tangled/*/helper.py packages/parperf/setup.py; do
    mypy "$script" "$BUILD/lint/parperf"
done

echo "eslint and tsc"
# Debian keeps eslint's modules there, which a Node.js from elsewhere does not know.
NODE_PATH=/usr/share/nodejs eslint --format unix tools/web
tsc --allowJs --checkJs --noEmit --strict --target es2020 \
    tools/web/*.js tools/web/*.d.ts

echo "clang-tidy"
flags=$(make -s -f tools/compile.mk lint-flags BUILD="$BUILD")
include=$(sed -n 's/^CUDA_INCLUDE := //p' "$BUILD/config.mk")
if [ -z "$include" ]; then
    echo "error: linting needs CUDA; run make setup CUDA=1" >&2
    exit 2
fi
make -s -f tools/compile.mk SIM=1 BUILD="$BUILD" \
    "$BUILD/gpusim-obj/error-names.h" "$BUILD/gpusim-obj/function-names.h"
# An assignment's files are compiled in one folder with those of its kind.
rm -rf "$BUILD/lint/assignments"
cp .clang-tidy "$BUILD/lint/" # in case that is outside the project
for declaration in assignments/*/assignment.ini; do
    own=${declaration%/*} kind=$(sed -n 's/^kind = //p' "$declaration")
    mkdir -p "$BUILD/lint/$own/assignment"
    find "$own" "tests/tricks/${own#*/}" "assignments/common/$kind" assignments/common/*.h \
        -type f -exec cp -t "$BUILD/lint/$own/assignment" {} + 2>/dev/null || :
done
# Only gcc has openacc.h, and clang cannot use its other headers.
mkdir -p "$BUILD/lint"
ln -sf "$(gcc -print-file-name=include/openacc.h)" "$BUILD/lint/"
tidy '*.c' -std=c11 -D_GNU_SOURCE -I"$BUILD/gpusim-obj" -fopenmp -isystem "$include" \
    -DFOUND_NVCC='""' -DFOUND_HOST_COMPILER='""' \
    -idirafter "$BUILD/lint"
# clang 14 expects a header that CUDA 13 no longer has, and cannot parse
# another. Neither concerns anything but textures. It also lacks some hints to the cache.
make -s -f tools/compile.mk "$BUILD/include/parperf.h" BUILD="$BUILD"
cat >"$BUILD/lint/texture_fetch_functions.h" <<'END'
template <class... T> __device__ void __nv_tex_surf_handler(T...);
template <class T> __device__ T __ldcg(const T *);
template <class T> __device__ T __ldcs(const T *);
template <class T> __device__ void __stcg(T *, T);
#include <surface_indirect_functions.h>
#include <crt/sm_90_rt.h>
END
tidy '*.cu' -x cuda -std=c++17 --cuda-path="$include/.." --cuda-host-only \
    --cuda-gpu-arch=sm_80 -nocudalib -Wno-unknown-cuda-version \
    -I"$BUILD/lint" -I"$BUILD/include" -isystem "$include" -isystem "$include/cccl" \
    -D_CG_CLUSTER_INTRINSICS_AVAILABLE \
    -D__CLANG_CUDA_TEXTURE_INTRINSICS_H__ -Xclang -fcuda-allow-variadic-functions
