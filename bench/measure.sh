#!/usr/bin/env bash
# usage: bench/measure.sh PROGRAMS MATRICES RESULTS
# Measures the tables of docs/performance.md that name no command of their own. PROGRAMS is the
# bench folder of a build, MATRICES holds the public test matrices, and RESULTS gets a file of JSON
# lines for each part.
set -euo pipefail
(($# == 3)) || { echo "usage: $0 PROGRAMS MATRICES RESULTS" >&2; exit 2; }
programs=$1 matrices=$2 results=$3

# In memory, so that no disk is timed.
scratch=$(mktemp -d -p /dev/shm)
trap 'rm -r "$scratch"' EXIT
python3 "$(dirname "$0")/uneven.py" "$scratch"
mkdir -p "$results"

# measure NAME ARGUMENT...
measure() {
    echo "Measuring $1" >&2
    "$programs/strata-bench" --json "${@:2}" >"$results/$1.jsonl"
}

apart=(application application-bare solve8 {cg,bicgstab}-again
    block-{spmv,ilu0-setup,ilu0-refactor,ilu0-apply})
measure f64 "${apart[@]/#/--skip=}"
measure f32 --type f32 "${apart[@]/#/--skip=}"
measure shapes shapes:all --op={spmv,analysis,sweep,ilu0-setup,ilu0-refactor} \
    --op={spgemm,spgemm-reuse,add,transpose,auto}
measure small --op={cg,bicgstab}-again
measure columns --op solve8
measure c128 --type c128 --op={spmv,sweep,ilu0-setup,ilu0-refactor,spgemm}
measure applications-c128 --type c128 --op application --no-peer
measure blocks --op=block-{spmv,ilu0-setup,ilu0-refactor,ilu0-apply}
measure applications --op application --op application-bare
measure direct --op=direct-{setup,refactor,solve} --op=cholesky-{refactor,solve} \
    gallery:{grid2d:256,grid2d:1024,grid3d-7:32,grid3d-7:64} application:recirculating \
    "$matrices"/{OPF_3754,bloweya,af23560,bayer10,bcsstk25,c-39,circuit_3,memplus}.mtx.gz
measure preconds --preconds
measure preconds-real --preconds \
    "$matrices"/{nos2,bcsstk13,sts4098,bcsstk18,orsirr_1,sherman5,af23560}.mtx.gz
# The complex matrices would be refused.
mapfile -t real < <(find "$matrices" -name '*.mtx.gz' ! -name 'young1c*' ! -name 'conf5*' \
    ! -name 'dwg961*' ! -name 'mhd1280*' | sort)
measure real --op={spmv,analysis,sweep,ilu0-setup,ilu0-refactor,ilu0-apply} \
    --op={spgemm,spgemm-reuse,add,transpose,auto} "${real[@]}"
measure full-row --no-peer --op spmv --op spgemm --op spgemm-reuse --op add --op transpose \
    "$scratch"/{bidiagonal,full-row}
measure tenth --no-peer --op ilu0-setup --op ilu0-refactor --op ilu0-apply \
    gallery:{grid2d:648,grid3d-7:93,grid3d-27:60,mesh:60,powerlaw:52429,band:10000}
"$programs/strata-crossover" >"$results/crossover.jsonl"
"$programs/strata-time-loop" >"$results/time-loop.jsonl"
"$programs/strata-files" "$scratch" >"$results/files.jsonl"

# These need the package on PYTHONPATH, with CuPy, PyTorch and PyAMG.
peers=$(dirname "$0")/python_peers.py
iterative=(--solver={strata,cg,pyamg,strata-on-device,cg-on-device})
{
    python3 "$peers" "${iterative[@]}" --solver={spsolve,splu} aniso2d:256 poisson3d:32
    python3 "$peers" "${iterative[@]}" contrast3d:64 poisson3d
} >"$results/python.jsonl"
{
    "$programs/strata-calls"
    python3 "$(dirname "$0")/python_calls.py"
} >"$results/calls.jsonl"
