# What the NVIDIA driver says of this machine. Each prints nothing if there is no
# driver. configure.sh and setup.sh include this file.
# shellcheck shell=sh

ask_driver() {
    nvidia-smi --query-gpu="$1" --format=csv,noheader 2>/dev/null
}

# The cards that CUDA_VISIBLE_DEVICES leaves, each as its capability and its line in
# the driver's list: "75 1" for a first card of compute capability 7.5. As in CUDA,
# an entry is a number or the start of a UUID, and one that names no card ends the
# list. The driver does not say whose slice a MIG is, so that stands for any card.
visible_cards() {
    { ask_driver compute_cap && echo && ask_driver uuid; } | awk '
        /^$/ { listed = NR; next }
        !listed { capability[++cards] = $1; next }
        { uuid[NR - listed] = $1 }
        function show(i) {
            if (capability[i] ~ /^[0-9]+\.[0-9]$/) print capability[i] * 10, i
        }
        END {
            given = "CUDA_VISIBLE_DEVICES" in ENVIRON
            list = given ? ENVIRON["CUDA_VISIBLE_DEVICES"] : "MIG-"
            count = split(list, entries, / *, */)
            for (e = 1; e <= count; e++) {
                found = 0
                for (i = 1; i <= cards; i++)
                    if (entries[e] ~ /^MIG-/ || entries[e] == (i - 1) "" ||
                        (entries[e] ~ /^GPU-/ && index(uuid[i], entries[e]) == 1))
                        found = i show(i)
                if (!found) exit
            }
        }'
}

# The programs run on the newest of them, so that is the one to build for.
chosen_card() {
    visible_cards | sort -s -k 1,1nr | sed -n 1p
}

card_capability() {
    chosen_card | cut -d ' ' -f 1
}

# card_fact NAME: what the driver says of the chosen card.
card_fact() {
    line=$(chosen_card | cut -d ' ' -f 2)
    [ -z "$line" ] || ask_driver "$1" | sed -n "${line}p"
}

has_one_kind_of_card() {
    [ "$(visible_cards | cut -d ' ' -f 1 | sort -u | wc -l)" = 1 ]
}

driver_version() {
    ask_driver driver_version | sed -n '1s/^\([0-9][0-9]*\)\..*/\1/p'
}

card_is_too_old() {
    capability=$(card_capability)
    [ "${capability:-75}" -lt 75 ] || return 1
    echo "this GPU has compute capability ${capability%?}.${capability#"${capability%?}"}," \
        "and the GPU rungs need 7.5 or later: they will run only on the simulator" >&2
}

# nvcc hands the name of this folder to a shell, which would run a command in it.
safe_for_nvcc() {
    # shellcheck disable=SC2016 # these are the characters to look for
    case $(pwd -P) in *'$('* | *'${'* | *'`'* | *'"'*)
        echo 'nvcc cannot work in a folder whose path holds $(, ${, ` or "' >&2
        return 1
        ;;
    esac
}

# release_of NVCC prints, for instance, 12.4.
release_of() {
    "$1" --version | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p'
}

# The oldest driver that runs programs from a release, by NVIDIA's release notes.
driver_for() {
    case $1 in
    11.*) echo 450 ;;
    12.*) echo 525 ;;
    *) echo 580 ;;
    esac
}

driver_runs() {
    driver=$(driver_version)
    [ -z "$driver" ] || [ "$driver" -ge "$(driver_for "$1")" ]
}

# find_nvcc [FOLDER]: the toolkit's compiler, or failing that the one in FOLDER.
# A toolkit that make setup has installed comes before the system's.
find_nvcc() {
    places=.toolkit/cuda-${CUDA:-}/bin:.toolkit/cuda/bin
    places=$places:$PATH:${CUDA_HOME:-/usr/local/cuda}/bin${1:+:$1}
    PATH=$places command -v "${NVCC:-nvcc}"
}
