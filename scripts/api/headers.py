"""Reads the public headers. It knows the few forms they use, and refuses anything else."""

import re
from dataclasses import dataclass, field
from pathlib import Path


class HeaderError(Exception):
    """A declaration that is undocumented, or that cannot be translated."""


@dataclass
class Variable:
    """A parameter, a field or a function's result."""

    name: str
    base: str
    const: bool = False
    stars: int = 0
    length: str = ""
    doc: str = ""

    def c_type(self) -> str:
        element = f"{'const ' * self.const}{self.base} {'*' * self.stars}".strip()
        return f"{element}[{self.length}]" if self.length else element


@dataclass
class Constant:
    name: str
    value: int
    doc: str = ""


@dataclass
class Symbol:
    name: str
    doc: str = field(default="", kw_only=True)
    text: str = field(default="", kw_only=True)


@dataclass
class Macro(Symbol):
    value: int


@dataclass
class Handle(Symbol):
    pass


@dataclass
class Enum(Symbol):
    constants: list[Constant]


@dataclass
class Struct(Symbol):
    fields: list[Variable]


@dataclass
class Function(Symbol):
    result: Variable
    parameters: list[Variable]


@dataclass
class Callback(Function):
    pass


@dataclass
class Header:
    name: str
    doc: str
    symbols: list[Symbol]


COMMENT = r"/\*(?:(?!\*/).)*\*/"
DECLARATION = re.compile(
    rf"\s*(?P<doc>{COMMENT})?\s*(?P<text>#[^\n]*|(?:{COMMENT}|\{{(?:{COMMENT}|[^}}])*\}}|[^;])*;)",
    re.DOTALL,
)
# Includes, guards, and the macros that mark a function as public.
PLUMBING = re.compile(r"#(include|if|else|endif|define STRATA_(\w+_H$|API |LINKAGE ))")


def prose(comment: str) -> str:
    """A comment's words, with a line for each paragraph or list item."""
    body = re.sub(r"^/\*+<?|\*/$", "", comment)
    lines = [re.sub(r"^\s*\*(?= |$)", "", line).strip() for line in body.splitlines()]
    paragraphs = re.split(r"\n\n+|\n(?=- )", "\n".join(lines).strip())
    return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def variable(text: str, doc: str = "") -> Variable:
    match = re.fullmatch(r"(const )?(\w+) (\**)(\w+)(?:\[(\w+)\])?", " ".join(text.split()))
    if not match:
        raise HeaderError(f"cannot read `{text.strip()}` as a type and a name")
    return Variable(match[4], match[2], bool(match[1]), len(match[3]), match[5] or "", doc)


def parameters(text: str) -> list[Variable]:
    if "[" in text:
        raise HeaderError(f"declare the array in `{text}` as a pointer")
    return [] if text == "void" else [variable(part) for part in text.split(",")]


def members(body: str, separator: str) -> list[tuple[str, str]]:
    """Each member's code and comment. A `/**<` comment follows its member; others precede it."""
    found: list[tuple[str, str]] = []
    leading = ""
    for token in re.findall(rf"{COMMENT}|[^\s/{separator}][^/{separator}]*", body, re.DOTALL):
        if token.startswith("/**<"):
            found[-1] = (found[-1][0], prose(token))
        elif token.startswith("/*"):
            leading = prose(token)
        else:
            found.append((" ".join(token.split()), leading))
            leading = ""
    return found


def constant(text: str, doc: str) -> Constant:
    match = re.fullmatch(r"(STRATA_\w+) = (-?\d+)", text)
    if not match:
        raise HeaderError(f"`{text}` needs the prefix STRATA_ and a number for its value")
    return Constant(match[1], int(match[2]), doc)


def symbol(text: str) -> Symbol:
    if match := re.fullmatch(r"typedef (enum|struct) (\w+) \{(.*)\} \2;", text, re.DOTALL):
        if match[1] == "enum":
            return Enum(match[2], [constant(*member) for member in members(match[3], ",")])
        return Struct(match[2], [variable(*member) for member in members(match[3], ";")])
    line = " ".join(text.split())
    if match := re.fullmatch(r"#define (STRATA_\w+) (\d+)", line):
        return Macro(match[1], int(match[2]))
    if match := re.fullmatch(r"typedef struct (\w+) \1;", line):
        return Handle(match[1])
    if match := re.fullmatch(r"typedef (.*)\(\*(\w+)\)\((.*)\);", line):
        return Callback(match[2], variable(match[1] + match[2]), parameters(match[3]))
    if match := re.fullmatch(r"STRATA_API (.*?(\w+))\((.*)\);", line):
        return Function(match[2], variable(match[1]), parameters(match[3]))
    raise HeaderError(f"cannot read the declaration `{line}`")


def read_symbols(source: str, position: int) -> list[Symbol]:
    symbols = []
    while source[position:].strip():
        match = DECLARATION.match(source, position)
        if not match:
            raise HeaderError(f"cannot read `{source[position:].strip()[:60]}`")
        position = match.end()
        if PLUMBING.match(match["text"]):
            continue
        found = symbol(match["text"])
        comment = match["doc"] or ""
        found.text, found.doc = match["text"], prose(comment)
        if not comment.startswith("/**") or not found.doc:
            raise HeaderError(f"{found.name} is undocumented: put a /** comment */ above it")
        symbols.append(found)
    return symbols


def read_headers(folder: Path) -> list[Header]:
    """Every header but strata.h, each after those that it includes."""
    headers: dict[str, Header] = {}

    def visit(name: str) -> None:
        if name in headers:
            return
        source = (folder / name).read_text(encoding="utf-8")
        for included in re.findall(r"#include <strata/(.*)>", source):
            visit(included)
        opening = re.match(COMMENT, source, re.DOTALL)
        try:
            if not opening:
                raise HeaderError("it must open with a comment on its topic")
            headers[name] = Header(name, prose(opening[0]), read_symbols(source, opening.end()))
        except HeaderError as error:
            raise HeaderError(f"{folder / name}: {error}") from None

    visit("strata.h")
    for path in folder.glob("*.h"):
        if path.name not in headers:
            raise HeaderError(f"{path}: strata.h does not include it")
    return [header for header in headers.values() if header.symbols]
