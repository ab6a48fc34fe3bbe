"""What a compiled program relies on, as one line for each fact."""

import subprocess
import tempfile
from pathlib import Path

from .headers import Callback, Enum, Function, Handle, Macro, Struct, Symbol, Variable, read_headers


def output_of(*command: str | Path) -> list[str]:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()


def declared(variable: Variable) -> str:
    """With its name, which Fortran's callers may use as a keyword."""
    return f"{variable.name}: {variable.c_type()}"


def declaration_facts(symbol: Symbol) -> list[str]:
    if isinstance(symbol, Function):
        kind = "callback" if isinstance(symbol, Callback) else "function"
        parameters = ", ".join(map(declared, symbol.parameters))
        return [f"{kind} {symbol.name}({parameters}) -> {symbol.result.c_type()}"]
    if isinstance(symbol, Enum):
        return [f"enum {symbol.name}: {each.name} = {each.value}" for each in symbol.constants]
    if isinstance(symbol, Macro):
        varies = symbol.name.startswith("STRATA_VERSION_")
        return [f"macro {symbol.name}" + ("" if varies else f" = {symbol.value}")]
    return [f"handle {symbol.name}"] if isinstance(symbol, Handle) else []


def layout_facts(include: Path, structs: list[Struct]) -> list[str]:
    """The compiler's own offsets. A `reserved` field is there to be replaced."""
    fields = [(s.name, each) for s in structs for each in s.fields if each.name != "reserved"]
    prints = "".join(
        f'printf("%zu+%zu ", offsetof({name}, {each.name}), sizeof(({name} *)0)->{each.name});\n'
        for name, each in fields
    )
    includes = "".join(f"#include <{name}.h>\n" for name in ("stddef", "stdio", "strata/strata"))
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "layout.c"), Path(folder, "layout")
        source.write_text(f"{includes}int main(void) {{\n{prints}}}\n", encoding="utf-8")
        output_of("cc", "-I", include, source, "-o", program)
        places = output_of(program)
    return [
        f"struct {name} at {place} {declared(each)}"
        for (name, each), place in zip(fields, places, strict=True)
    ]


def facts_of(include: Path, library: Path) -> list[str]:
    symbols = [symbol for header in read_headers(include / "strata") for symbol in header.symbols]
    exported = output_of("nm", "--dynamic", "--defined-only", "--just-symbols", library)
    return [
        *(f"export {name}" for name in sorted(exported)),
        *(fact for symbol in symbols for fact in declaration_facts(symbol)),
        *layout_facts(include, [symbol for symbol in symbols if isinstance(symbol, Struct)]),
    ]
