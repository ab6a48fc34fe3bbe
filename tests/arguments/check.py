"""Fails unless the bad-argument tests cover every public function, each of its parameters, and each
field of a struct that it reads. It goes by the faults that the test program says it planted."""

import os
import re
import subprocess
import sys
from pathlib import Path

from api.headers import Function, Struct, read_headers

FOLDER = Path(__file__).resolve().parent

# Any value of these is valid: scalars, flags, callbacks that may be NULL, and what is passed on.
ALWAYS_VALID = {
    "allow_complex",
    "alpha",
    "beta",
    "column_monitor",
    "grow_shift",
    "insert_diagonal",
    "monitor",
    "monitor_may_lag",
    "normal_form",
    "store_f32",
    "stream",
    "sum",
    "transposed_use",
    "unit_diagonal",
    "use_device",
    "use_guess",
    "user",
    "with_diagonal",
    "without_graphs",
}

# These may be NULL, so at most their size can be wrong.
OPTIONAL_OUTPUTS = {
    ("strata_precond_check", "report"),
    ("strata_system_read", "b"),
    ("strata_system_read", "guess"),
}


def planted_faults(program: str) -> set[tuple[str, str]]:
    trace = subprocess.run(
        [program, "cpu-f64", "bad_*"],
        env={**os.environ, "STRATA_TEST_TRACE": "1"},
        capture_output=True,
        check=True,
        text=True,
    ).stdout
    return set(re.findall(r"(strata_\w+) with a bad (\S+),", re.sub(r"[()]", "", trace)))


def places(function: Function, structs: dict[str, Struct]) -> list[str]:
    """The parameters and fields that can be wrong, as the tests spell them."""
    found = []
    for parameter in function.parameters:
        found.append(parameter.name)
        if parameter.base in structs:
            fields = structs[parameter.base].fields
            read = fields if parameter.const else fields[:1]
            found += [f"{parameter.name}->{field.name}" for field in read]
    # Complex factors come by pointer, which can be NULL.
    valid = ALWAYS_VALID - ({"alpha", "beta"} if function.name.endswith("_complex") else set())
    return [place for place in found if place.split("->")[-1] not in valid]


def main() -> None:
    headers = read_headers(FOLDER.parents[1] / "include/strata")
    symbols = [symbol for header in headers for symbol in header.symbols]
    structs = {symbol.name: symbol for symbol in symbols if isinstance(symbol, Struct)}
    planted = planted_faults(sys.argv[1]) | OPTIONAL_OUTPUTS
    sources = "".join(path.read_text(encoding="utf-8") for path in FOLDER.glob("bad_*.c"))
    gaps = []
    for function in symbols:
        if type(function) is not Function:
            continue
        if function.result.base == "strata_status":
            gaps += [
                f"{function.name}: {place}"
                for place in places(function, structs)
                if (function.name, place) not in planted
            ]
        elif function.parameters and f"{function.name}(" not in sources:
            gaps.append(function.name)
    if gaps:
        sys.exit("\n".join([f"These have no bad-argument test in {FOLDER}:", *gaps]))


if __name__ == "__main__":
    main()
