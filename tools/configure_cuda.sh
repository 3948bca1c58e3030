# The part of configure.sh that describes CUDA and the simulator.
# shellcheck shell=sh disable=SC2154 # configure.sh sets the variables
# shellcheck source=tools/card.sh
. tools/card.sh

# Does $nvcc compile a kernel with this host compiler? A success is remembered,
# for the trial takes seconds. What went wrong is left in $said.
compiles_with() {
    said="$1 is not installed"
    version=$("$1" --version 2>/dev/null) || return 1
    key=$BUILD/probes/$(echo "$nvcc $("$nvcc" --version) $1 $version" | cksum | tr -d ' ')
    [ ! -f "$key" ] || return 0
    mkdir -p "$BUILD/probes"
    printf '%s\n' '#include <cmath>' '#include <cuda_fp16.h>' '#include <functional>' \
        '__global__ void kernel(float *x) { *x = sqrtf(*x); }' >"$key.cu"
    said=$(LC_ALL=C "$nvcc" -ccbin "$1" -std=c++17 -c "$key.cu" -o "$key.o" 2>&1) &&
        mv "$key.o" "$key"
}

# A toolkit refuses any g++ that is newer than itself. Sets $host to one that it
# takes: CXX if the user named one, or else the first that works.
find_host_compiler() {
    host=$CXX
    compiles_with "$host" && return
    first=$(echo "$said" | sed -n '/error/{s/.*error[-: ]*//;s/ The nvcc flag.*//;p;q;}')
    first=${first:-$said}
    if [ -z "$cxx_named" ]; then
        for host in g++-15 g++-14 g++-13 g++-12 g++-11 g++-10 g++-9 g++-8 \
            "$(dirname "$(realpath "$nvcc")")/$(uname -m)-conda-linux-gnu-g++" \
            "$PWD/.toolkit/gcc-11/bin/$(uname -m)-conda-linux-gnu-g++"; do
            compiles_with "$host" && return
        done
    fi
    [ "$nvcc" = "${refused:-}" ] || {
        echo "CUDA $(release_of "$nvcc") cannot compile with" \
            "$($CXX --version 2>/dev/null | sed 1q): $first"
        echo "  Building without CUDA. Install an older g++, name one with CXX=, or" \
            "run make setup CUDA=1."
    } >&2
    refused=$nvcc
    return 1
}

# nvcc knows where its own headers are, whichever way it was installed.
toolkit_headers() {
    include=$("$nvcc" -ccbin "$host" --dryrun -c none.cu 2>&1 |
        sed -n 's/^#\$ INCLUDES="-I\([^"]*\)".*/\1/p')
    (cd "${include:-/usr/include}" && pwd -P)
}

has_hopper() {
    [ "$(release_of "$nvcc" | cut -d . -f 1)" -ge 12 ]
}

# Sets $arch. For a card that is newer than the toolkit, the driver compiles the
# PTX of the newest one that the toolkit knows.
find_arch() {
    known=$("$nvcc" --list-gpu-code 2>/dev/null | sed -n 's/^sm_\([0-9]*\)$/\1/p' | sort -n)
    arch=${GPU_ARCH:-}
    arch=${arch#sm_}
    if [ -n "$arch" ]; then
        echo "$known" | grep -qxF "${arch%[af]}" ||
            fail "CUDA $release does not know GPU_ARCH=$GPU_ARCH"
    else
        ! card_is_too_old || return 1
        card=$(card_capability)
        arch=$(echo "$known" | awk -v card="${card:-75}" '$1 >= 75 && $1 <= card' | tail -n 1)
        [ -n "$arch" ] || {
            echo "CUDA $release is too old: building without it; run make setup CUDA=1" >&2
            return 1
        }
        [ "$arch" = "${card:-75}" ] ||
            echo "CUDA $release is older than this GPU: compiling for sm_$arch" >&2
        [ "$arch:$card" != 90:90 ] || arch=90a
    fi
    if [ "$arch" = 90a ] && ! has_hopper; then
        echo "CUDA $release has no sm_90a: the rungs that need hopper are left out" >&2
        arch=90
    fi
}

# One of NVIDIA's libraries, if its header is here and is new enough to have a name.
describe_peer() {
    grep -qs "$3" "$include/$2" || return 0
    echo "FOUND += $1"
    echo "LIBS_$1 := -l$1"
}

describe_cuda() {
    wanted cuda && safe_for_nvcc || return 0
    nvcc=$(find_nvcc) || {
        [ -z "${NVCC:-}" ] || echo "there is no $NVCC: building without CUDA" >&2
        return 0
    }
    release=$(release_of "$nvcc")
    find_arch && find_host_compiler || return 0
    driver_runs "$release" ||
        echo "warning: CUDA $release needs driver $(driver_for "$release"), and this" \
            "is $(driver_version); make setup CUDA=1 fetches a toolkit that suits it" >&2
    include=$(toolkit_headers)
    echo "NVCC := '$nvcc'"
    echo "NVCC_HOST := '$host'"
    echo "# $("$nvcc" --version | tail -n 1)"
    echo "GPU_ARCH_FOUND := $arch"
    echo "CUDA_INCLUDE := $include"
    echo "FOUND += cuda"
    ! has_hopper || ! wanted hopper || echo "CAN_BUILD := hopper"
    for name in $libraries; do
        wanted "$name" || continue
        case $name:$arch in
        cub:* | ptx:* | hopper:90a) echo "FOUND += $name" ;;
        cublas:*) describe_peer cublas cublas_v2.h cublasSgemm ;;
        cusparse:*) describe_peer cusparse cusparse.h cusparseSpMV_preprocess ;;
        esac
    done
}

# A path, in C's octal escapes.
in_c() {
    printf '%s' "$1" | od -An -v -to1 | tr -d '\n' | sed 's/ /\\/g'
}

# The simulator needs Linux and nvcc, but none of NVIDIA's libraries. So the
# compiler that plain `make setup` fetches will do, and WITHOUT=cuda leaves it.
describe_simulator() {
    [ -d tangled/gpusim/runtime ] && [ "$(uname)" = Linux ] && safe_for_nvcc ||
        return 0
    { nvcc=$(find_nvcc .toolkit/nvcc/bin) && find_host_compiler; } ||
        { nvcc=.toolkit/nvcc/bin/nvcc && [ -x $nvcc ] && find_host_compiler; } ||
        return 0
    include=$(toolkit_headers)
    echo "CAN_SIMULATE := yes"
    echo "SIM_NVCC := '$nvcc'"
    echo "SIM_HOST := '$host'"
    echo "# $("$nvcc" --version | tail -n 1)"
    echo "SIM_INCLUDE := '${include#"$(pwd -P)"/}'"
    printf 'SIM_NVCC_IN_C := %s\n' "$(in_c "$(realpath -s "$nvcc")")"
    printf 'SIM_HOST_IN_C := %s\n' "$(in_c "$host")"
    echo "SIM_FOUND := cuda"
    for name in cub ptx hopper; do
        [ $name != hopper ] || has_hopper || continue
        ! wanted $name || echo "SIM_FOUND += $name"
    done
}
