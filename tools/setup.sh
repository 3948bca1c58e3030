#!/bin/sh
# Install what the workbook needs and this machine lacks. Nothing else in the
# project installs anything.
set -eu

# shellcheck source=tools/card.sh
. tools/card.sh

packages="gcc g++ binutils libc6-dev make pkg-config python3 noweb gnuplot-nox
libopenblas-dev libprimesieve-dev bubblewrap"
typesetting="pandoc texlive-latex-recommended texlive-fonts-recommended lmodern
texlive-luatex
poppler-utils fontconfig fonts-texgyre fonts-dejavu-core fonts-wqy-microhei"
testing="python3-pytest python3-pytest-xdist ccache"
linters="clang-format clang-tidy libomp-dev shellcheck flake8 mypy git eslint
node-typescript"
others="libmpich-dev mpich python3-nbclient python3-ipykernel python3-scipy
python3-venv cmake"
[ "${MINIMAL:-0}" != 0 ] ||
    packages="$packages $typesetting $testing libopenmpi-dev openmpi-bin iproute2 libomp-dev"

[ "${SIMULATOR_ONLY:-0}" = 0 ] || packages="gcc g++ binutils libc6-dev make python3"

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_install() {
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null |
            grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "installing:$missing"
    as_root apt-get update -qq ||
        echo "some package lists could not be refreshed; trying the rest" >&2
    # shellcheck disable=SC2086 # a list of packages
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing
}

# conda_install FOLDER PACKAGE...: into .toolkit/FOLDER, where
# tools/configure.sh looks.
conda_install() {
    prefix=$PWD/.toolkit/$1
    shift
    for manager in micromamba mamba conda; do
        command -v $manager >/dev/null || continue
        $manager create -y -p "$prefix" --override-channels -c conda-forge "$@"
        return
    done
    # With no conda on the machine, use the conda project's own library.
    apt_install ca-certificates
    python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip
    python3 -m pip install --quiet --upgrade --target .toolkit/installer \
        'py-rattler>=0.15,<1'
    PYTHONPATH=.toolkit/installer python3 tools/conda_install.py "$prefix" "$@"
}

# glibc 2.42 declares functions such as rsqrt, and older compilers of NVIDIA's
# contradict it. A whole toolkit avoids that, for it has a g++ with its own headers.
release_for_simulator() {
    minor=$(getconf GNU_LIBC_VERSION | cut -d . -f 2)
    if [ "$minor" -lt 42 ]; then echo 13.0; else echo 13.2; fi
}

can_simulate() {
    sh tools/configure.sh 2>/dev/null && grep -q '^CAN_SIMULATE' "${BUILD:-build}/config.mk"
}

# CUDA 11.8 takes no later g++, and Debian 13 has none so old.
fetch_gcc_11() {
    command -v g++-11 >/dev/null || as_root apt-get update -qq || true
    if apt-cache policy g++-11 | grep -q 'Candidate: [0-9]'; then
        apt_install g++-11
    else
        conda_install gcc-11 gxx_impl_linux-64=11
    fi
}

# The newest release that the driver can run, among those that know the card.
release_to_fetch() {
    card=$(card_capability)
    if [ "${card:-0}" -lt 100 ]; then set -- 13.0 12.4 11.8; else set -- 13.0 12.9; fi
    for release in "$@"; do
        driver_runs "$release" && echo "$release" && return
    done
    echo "error: driver $(driver_version) is too old: CUDA $release needs" \
        "$(driver_for "$release")" >&2
    return 2
}

# Is there a toolkit that suits the driver, the card and a host compiler?
has_toolkit() {
    card=$(card_capability)
    nvcc=$(find_nvcc) && driver_runs "$(release_of "$nvcc")" &&
        "$nvcc" --list-gpu-code 2>/dev/null | grep -qx "sm_${card:-75}" &&
        WITHOUT='' GPU_ARCH='' sh tools/configure.sh 2>/dev/null &&
        grep -q '^FOUND += cuda$' "${BUILD:-build}/config.mk"
}

fetch_toolkit() {
    [ ! -x ".toolkit/cuda-$1/bin/nvcc" ] || return 0
    echo "installing: CUDA $1, into .toolkit/cuda-$1"
    if [ "$1" = 11.8 ]; then
        fetch_gcc_11
        sh tools/setup_cuda11.sh ".toolkit/cuda-$1"
    else
        conda_install "cuda-$1" cuda-nvcc cuda-cudart-dev libcublas-dev cuda-cccl \
            libcusparse-dev "cuda-version=$1"
    fi
}

use_by_default() {
    [ ! -L .toolkit/cuda ] || rm .toolkit/cuda
    ln -sT "cuda-$1" .toolkit/cuda
}

case ${CUDA:-} in
11.8 | 1[2-9].[0-9]) ;;
*.*)
    echo "error: CUDA= takes 1, or a release from 11.8 on, such as 12.4" >&2
    exit 2
    ;;
esac
if ! command -v apt-get >/dev/null; then
    echo "error: make setup needs apt (Debian or Ubuntu)." \
        "Install the equivalents of these by hand:" >&2
    echo "$packages" >&2
    exit 2
fi

[ "${LINT:-0}" = 0 ] || packages="$packages $linters"
# shellcheck disable=SC2086 # a list of packages
apt_install $packages
[ "${OPENACC:-0}" = 0 ] || apt_install "gcc-$(gcc -dumpversion)-offload-nvptx"

# shellcheck disable=SC2086 # a list of packages
[ "${EXTRAS:-0}" = 0 ] || apt_install $others
# Ubuntu has a browser only as a snap.
if [ "${EXTRAS:-0}" != 0 ] && grep -qx ID=debian /etc/os-release; then
    apt_install chromium chromium-driver python3-selenium
fi
if [ "${EXTRAS:-0}" != 0 ] && [ ! -x .toolkit/pytorch/bin/python ]; then
    echo "installing: PyTorch for the CPU, into .toolkit/pytorch"
    conda_install pytorch 'pytorch-cpu>=2.5'
fi

if [ "${EXTRAS:-0}" != 0 ] && [ ! -e .toolkit/kernels/installed ]; then
    echo "installing: Triton, Numba and cuda-python, into .toolkit/kernels"
    .toolkit/pytorch/bin/python -m venv --system-site-packages .toolkit/kernels
    .toolkit/kernels/bin/python -m pip install --quiet pytest 'triton==3.9.*' \
        'numba-cuda[cu13]==0.30.*' 'numpy<2.5' # which Numba's release needs
    : >.toolkit/kernels/installed
fi

case ${CUDA:-0} in
0) ;;
*.*)
    had=$(CUDA='' find_nvcc "") || had=
    fetch_toolkit "$CUDA"
    [ -n "$had" ] || use_by_default "$CUDA"
    ;;
*)
    if ! card_is_too_old && ! has_toolkit; then
        release=$(release_to_fetch)
        fetch_toolkit "$release"
        use_by_default "$release"
    fi
    ;;
esac
# The simulator needs only the compiler and the runtime's headers.
if ! can_simulate && safe_for_nvcc; then
    echo "installing: nvcc, for the simulator (about 100 MB)"
    conda_install nvcc cuda-nvcc-impl "cuda-version=$(release_for_simulator)"
fi
if [ "${FUTHARK:-0}" != 0 ] &&
    ! PATH=$PATH:.toolkit/futhark/bin command -v futhark >/dev/null; then
    as_root apt-get update -qq || true # the search below needs package lists
    if apt-cache show futhark >/dev/null 2>&1; then
        apt_install futhark
    else
        sh tools/setup_futhark.sh
    fi
fi
echo "setup: nothing is missing"
