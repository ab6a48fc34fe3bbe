"""The manual's Markdown, taken apart into fenced blocks, headings, links and code spans."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FENCED = re.compile(
    r"^(?: *<!-- (?P<note>not run|needs|same as): (?P<argument>.+?) -->\n)?"
    r" *(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n(?P<code>[\s\S]*?)^ *(?P=fence)$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    code: str
    note: str | None  # What the comment before it says, such as "needs",
    argument: str  # and what follows the colon there.


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path.relative_to(ROOT))
        text = path.read_text("utf-8")
        self.blocks = []
        for match in FENCED.finditer(text):
            line = text.count("\n", 0, match.start("fence")) + 1
            code = textwrap.dedent(match["code"])
            note = match["note"], match["argument"] or ""
            self.blocks.append(Block(f"{self.name}:{line}", match["language"], code, *note))
        self.prose = FENCED.sub("", text)
        self.spans = re.findall(r"`([^`]+)`", self.prose)
        self.links = re.findall(r"\]\(([^)]*)\)", re.sub(r"`[^`]+`", "", self.prose))

    def anchors(self) -> set[str]:
        """Those that GitHub gives the headings. It numbers one that repeats."""
        headings = re.findall(r"^#+ (.*)", self.prose, re.MULTILINE)
        counts = Counter(re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings)
        return {f"{name}-{k}" if k else name for name in counts for k in range(counts[name])}


PAGES = [Page(path) for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]]
