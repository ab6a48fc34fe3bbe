# shellcheck shell=bash
# What the scripts share: finding or installing tools, and configuring the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${STRATA_BUILD_DIR:-$root/build}
python=$root/build-tools/python/bin/python
missing=()

fail() {
    echo "$0: $*" >&2
    exit 1
}

# want PACKAGE PROBE...: notes a Debian package as missing unless the probe succeeds.
want() {
    "${@:2}" >/dev/null 2>&1 || missing+=("$1")
}

want_build_tools() {
    want build-essential hash cc c++ ld objcopy
    want meson hash meson
    want ninja-build hash ninja
    want pkg-config hash pkg-config
    want zlib1g-dev pkg-config --exists zlib
    # The direct solver's orders are optional, so they are asked for only where they can be installed.
    if hash apt-get 2>/dev/null && ((EUID == 0)) || sudo -n true 2>/dev/null; then
        want libsuitesparse-dev test -f /usr/include/suitesparse/amd.h
        want libscotch-dev test -f /usr/include/scotch/scotch.h
    fi
}

want_test_tools() {
    want check pkg-config --exists check
    want libsubunit-dev pkg-config --exists libsubunit
    want python3 hash python3
}

# It brings Open MPI along.
want_petsc() {
    want libpetsc-real-dev pkg-config --exists PETSc
}

install_missing() {
    ((${#missing[@]} > 0)) || return 0
    local advice="install these packages, or your system's equivalents, and run it again: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    hash apt-get 2>/dev/null || fail "$advice"
    if ((EUID != 0)); then
        hash sudo 2>/dev/null || fail "$advice"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" || fail "$advice"
    missing=()
}

# python_install PIP_ARGUMENT...: into the project's own environment, which is made if need be.
python_install() {
    if [[ ! -x ${python%/*}/pip ]]; then
        want python3-venv python3 -c 'import ensurepip'
        want python3-dev python3 -c \
            'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")'
        install_missing
        python3 -m venv --upgrade-deps "${python%/bin/python}" >/dev/null
    fi
    "$python" -m pip install --quiet --disable-pip-version-check --no-compile "$@"
}

# What building and testing the Python package needs.
install_python_tools() {
    python_install -r "$root/tests/python/requirements.txt"
}

# Prints nvcc's path, looking where meson.build does.
find_nvcc() {
    PATH=$PATH:/usr/local/cuda/bin command -v nvcc
}

# The architectures of this machine's GPUs, since a release's six take far longer to compile. A GPU
# that nvcc does not know yet gets the newest one before it, whose PTX the driver compiles. With no
# GPU, as on a cluster's login node, these two run on every GPU from the A100 on.
local_archs() {
    local nvcc capability archs=()
    if nvcc=$(find_nvcc); then
        while read -r capability; do
            if [[ ! $capability =~ ^[0-9]+$ ]] || ((capability < 75)); then continue; fi
            archs+=("$("$nvcc" --list-gpu-code | tr -dc '0-9\n' | sort -n |
                awk -v most="$capability" '$1 <= most { newest = $1 } END { print newest }')")
        done < <(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d .)
    fi
    ((${#archs[@]} > 0)) || archs=(80 90)
    printf '%s\n' "${archs[@]}" | sort -nu | paste -sd,
}

require_recent_meson() {
    local least=0.61 found
    found=$(meson --version)
    printf '%s\n' "$least" "$found" | sort -CV ||
        fail "Meson $found is older than $least; run 'pip install --user meson', and then this again"
}

# configure [MESON_OPTION...]: always looks for tools afresh, since one may have been installed.
configure() {
    if ! find_nvcc >/dev/null; then
        echo "nvcc was not found, so only the CPU back end is built. For the GPU, install the CUDA"
        echo "toolkit (https://developer.nvidia.com/cuda-downloads) and run this again."
    fi
    require_recent_meson
    local start=(-Dgpu_archs=native) log
    [[ ! -f $build/build.ninja ]] || start=(--reconfigure)
    if ! log=$(meson setup "${start[@]}" "$@" "$build" "$root" 2>&1); then
        echo "$log" >&2
        fail "Meson could not configure $build"
    fi
    grep 'WARNING:' <<<"$log" >&2 || true
}
