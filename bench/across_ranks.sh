#!/usr/bin/env bash
# usage: bench/across_ranks.sh BUILD_DIR >bench/results/ranks.jsonl
# Counts multigrid's iterations and messages under PETSc on 1 to 16 ranks. It needs no GPU.
set -euo pipefail
(($# == 1)) || { echo "usage: $0 BUILD_DIR" >&2; exit 2; }
build=$(realpath "$1")

# measure PROBLEM SCALING SIZE...: with one size for each number of ranks.
measure() {
    local ranks=1 size
    for size in "${@:3}"; do
        mpiexec -n $ranks "$build/strata-petsc" -dll_append "$build/src/petsc/libstrata_petsc.so" \
            -pc_type strata -pc_strata_type amg -problem "$1" -size "$size" |
            sed "s/^{/{\"scaling\": \"$2\", /"
        ranks=$((2 * ranks))
    done
}

measure poisson fixed 48 48 48 48 48
measure poisson growing 48 60 76 96 121
measure porous fixed 36 36 36 36 36
measure porous growing 24 30 38 48 60
measure beam fixed 16 16 16 16 16
measure beam growing 8 10 13 16 20
