#!/usr/bin/env bash
# usage: tests/fuzz/run.sh market|settings [SECONDS [SEED_FOLDER | LIBFUZZER_OPTION]...]
# Installs what is missing, and fuzzes the file readers or the settings on one core under ASan and
# UBSan. The corpus stays in build-fuzz/corpus for the next run, and a finding goes to build-fuzz/.
set -euo pipefail
source "$(dirname "$0")/../../scripts/common.sh"
here=$root/tests/fuzz
build=$root/build-fuzz
target=${1:-}
[[ -f $here/$target.dict ]] || fail "name a target first: market or settings"
corpus=$build/corpus/$target

want_build_tools
want clang-22 hash clang-22
want libclang-rt-22-dev clang-22 -fsanitize=fuzzer -shared -x c /dev/null -o /dev/null
want python3 hash python3
install_missing
flags=(-fsanitize=fuzzer-no-link -fno-sanitize-recover=all
    -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
CC=clang-22 CXX=clang++-22 configure -Dgpu=disabled -Dpetsc=disabled -Doptimization=1 -Ddebug=true \
    -Db_sanitize=address,undefined -Db_lundef=false -Dc_args="${flags[*]}" -Dcpp_args="${flags[*]}"
ninja -C "$build" "tests/fuzz/fuzz-$target"

mkdir -p "$corpus"
if [[ $target == market ]]; then
    for seed in "$here"/seeds/market/*; do
        gzip -nc "$seed" >"$corpus/${seed##*/}.gz"
    done
    # Mutation is slow to reach the longest number, and a triangle that outgrows its arrays when mirrored.
    banner='%%MatrixMarket matrix array real symmetric'
    printf '%s\n1 1.%02046d\n1.%02047d\n' "$banner" 0 0 >"$corpus/long"
    printf '%s\n' "$banner" '33 33' {1..561} >"$corpus/dense"
fi

UBSAN_OPTIONS=print_stacktrace=1 exec "$build/tests/fuzz/fuzz-$target" -max_total_time="${2:-600}" \
    -max_len=4096 -timeout=10 -dict="$here/$target.dict" -artifact_prefix="$build/" \
    -print_final_stats=1 "$corpus" "$here/seeds/$target" "${@:3}"
