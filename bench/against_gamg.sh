#!/usr/bin/env bash
# usage: bench/against_gamg.sh BUILD_DIR >bench/results/gamg.jsonl
# Times the plug-in's multigrid and PETSc's gamg on one GPU, which 1, 2 and 4 ranks share.
# Each solves twice, with a new solver. The first run loads the kernels, and the second counts.
set -euo pipefail
(($# == 1)) || { echo "usage: $0 BUILD_DIR" >&2; exit 2; }
build=$(realpath "$1")

# measure PRECONDITIONER OPTION...
measure() {
    for ranks in 1 2 4; do
        mpiexec -n $ranks "$build/strata-petsc" -dll_append "$build/src/petsc/libstrata_petsc.so" \
            -mat_type aijcusparse -runs 2 -pc_type "$@" | tail -n 1 |
            sed "s/^{/{\"precond\": \"$1\", /"
    done
}

measure strata -pc_strata_type amg -size 160
measure gamg -size 160
measure strata -pc_strata_type amg -problem beam -size 0
measure gamg -problem beam -size 0
