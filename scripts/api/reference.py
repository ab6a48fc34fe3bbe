"""Writes the API reference, in Markdown."""

import re
import textwrap

from .headers import Enum, Header, Struct, Symbol

INTRODUCTION = """\
# API reference

<!-- Written by scripts/generate.py. To change it, edit include/strata and run that again. -->

`<strata/strata.h>` includes every header below. [Objects](objects.md) shows how the parts
fit together, and the [Fortran module](../guide/fortran.md) has the same names.
"""


def link(name: str) -> str:
    return f"[`{name}`](#{name.replace('.', '')})"


class Reference:
    def __init__(self, headers: list[Header]) -> None:
        self.headers = headers
        self.names = {symbol.name for header in headers for symbol in header.symbols}

    def markdown(self, doc: str) -> str:
        """Links the API's names, and keeps the rest from being read as markup."""

        def mark(match: re.Match[str]) -> str:
            token = match[0]
            if token in self.names:
                return link(token)
            if token.startswith("`"):
                return token
            return f"`{token}`" if token.lower().startswith("strata_") else "\\" + token

        return re.sub(r"`[^`]*`|\b(?:strata|STRATA)_\w+|[*|<]", mark, doc)

    def paragraphs(self, doc: str) -> list[str]:
        return [
            textwrap.fill(text, 100, subsequent_indent="  " * text.startswith("- "))
            for text in self.markdown(doc).splitlines()
        ]

    def table(self, titles: list[str], rows: list[list[str]]) -> str:
        rows = [titles, ["---"] * len(titles), *rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def definition(self, symbol: Symbol) -> str:
        if isinstance(symbol, Enum):
            rows = [[f"`{c.name}`", str(c.value), self.markdown(c.doc)] for c in symbol.constants]
            return self.table(["Constant", "Value", "Notes"], rows)
        if isinstance(symbol, Struct):
            rows = [[f"`{f.name}`", f"`{f.c_type()}`", self.markdown(f.doc)] for f in symbol.fields]
            return self.table(["Field", "Type", "Notes"], rows)
        prefix = "STRATA_API "
        text = symbol.text
        if text.startswith(prefix):
            text = text.removeprefix(prefix).replace("\n" + " " * len(prefix), "\n")
        return f"```c\n{text}\n```"

    def text(self) -> str:
        contents = [[link(h.name), self.markdown(h.doc.splitlines()[0])] for h in self.headers]
        blocks = [INTRODUCTION.strip(), self.table(["Header", "Topic"], contents)]
        for header in self.headers:
            blocks += [f"## {header.name}", *self.paragraphs(header.doc)]
            for symbol in header.symbols:
                blocks += [f"### {symbol.name}", *self.paragraphs(symbol.doc)]
                blocks.append(self.definition(symbol))
        return "\n\n".join(blocks) + "\n"
