"""The C header of 0.1.0, rebuilt from that release's lines of include/abi.txt."""

import hashlib
import re
from collections import defaultdict
from pathlib import Path

RECORD = Path(__file__).resolve().parents[2] / "include/abi.txt"
# Those lines come first. Their digest keeps a change to the record from hiding one to the library.
COUNT = 340
DIGEST = "2568c2abfd79f076c551802950c8e3dfb5008f4019a4a0df72b0eaecac284f2f"


def released_lines():
    facts = [line for line in RECORD.read_text().splitlines() if line and not line.startswith("#")]
    lines = facts[:COUNT]
    if hashlib.sha256("\n".join(lines).encode()).hexdigest() != DIGEST:
        raise AssertionError(f"the lines of 0.1.0 in {RECORD} have changed")
    return lines


def declaration(name, c_type):
    element, bracket, length = c_type.partition("[")
    return f"{element} {name}{bracket}{length}"


def prototype(text, spelling):
    name, parameters, result = re.fullmatch(r"(\w+)\((.*)\) -> (.+)", text).groups()
    declared = [declaration(*each.split(": ")) for each in parameters.split(", ") if each]
    return f"{result} {spelling.format(name)}({', '.join(declared) or 'void'});"


def fields(places):
    """The record leaves out the reserved field that makes the size a multiple of 8."""
    declared = [declaration(name, c_type) + ";" for _, _, name, c_type in places]
    end = int(places[-1][0]) + int(places[-1][1])
    return " ".join(declared) + (" int32_t reserved;" if end % 8 else "")


def header():
    facts = defaultdict(list)
    for line in released_lines():
        kind, text = line.split(" ", 1)
        facts[kind].append(text)
    enums = defaultdict(list)
    for text in facts["enum"]:
        name, value = text.split(": ")
        enums[name].append(value)
    structs = defaultdict(list)
    for text in facts["struct"]:
        name, *place = re.fullmatch(r"(\w+) at (\d+)\+(\d+) (\w+): (.+)", text).groups()
        structs[name].append(place)
    lines = [
        "#include <stdint.h>",
        *(f"#define {text.replace(' = ', ' ')}" for text in facts["macro"]),
        *(f"typedef struct {name} {name};" for name in facts["handle"]),
        *(f"typedef enum {{ {', '.join(values)} }} {name};" for name, values in enums.items()),
        *(f"typedef {prototype(text, '(*{})')}" for text in facts["callback"]),
        *(f"typedef struct {{ {fields(places)} }} {name};" for name, places in structs.items()),
        *(prototype(text, "{}") for text in facts["function"]),
    ]
    return "\n".join(lines) + "\n"


def exports():
    return [line.split()[1] for line in released_lines() if line.startswith("export ")]
