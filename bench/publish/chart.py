"""Draws the speed-ups over every peer as dots on one logarithmic axis, in SVG."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from results import Row, factor, mean, speedups

WIDTH, LEFT, RIGHT, TOP, ROW, BOTTOM = 860, 290, 730, 72, 21, 30
INK, LOSS = "#0b5fa5", "#c62828"
SUITES = ("f64", "shapes", "real")

# For each peer, the files of results that it is in, and a label for each operation that is drawn.
PEERS: dict[str, tuple[tuple[str, ...], dict[str, str]]] = {
    "hypre": (
        ("applications",),
        {"application": "Set-up and solve", "application-bare": "The same, from A and b alone"},
    ),
    "cuDSS": (
        ("direct",),
        {
            "direct-setup": "First solution",
            "direct-refactor": "Refactorization",
            "direct-solve": "Another solve",
        },
    ),
    "cuSPARSE": (
        SUITES,
        {
            "auto": "Default solve, against CG",
            "ilu0-setup": "ILU(0) set-up",
            "ilu0-refactor": "ILU(0) refactorization",
            "sweep": "Triangular solve",
            "spgemm": "Sparse product",
            "spgemm-reuse": "The same, with new values",
            "spmv": "SpMV",
        },
    ),
}


@dataclass
class Line:
    peer: str
    label: str
    by_matrix: dict[str, float]


def find_lines(part: Callable[[str], list[Row]]) -> list[Line]:
    lines = []
    for peer, (parts, labels) in PEERS.items():
        groups = speedups([row for name in parts for row in part(name)])
        lines += [Line(peer, label, groups[op]) for op, label in labels.items() if op in groups]
    return lines


def add(parent: Element, tag: str, text: str = "", **attributes: float | str) -> Element:
    spelled = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{value:.5g}"
        for name, value in attributes.items()
    }
    child = SubElement(parent, tag, spelled)
    child.text = text
    return child


def colour(speedup: float) -> str:
    return LOSS if speedup < 1 else INK


class Chart:
    def __init__(self, part: Callable[[str], list[Row]]) -> None:
        """`part` gives the results in the file of a name."""
        self.lines = find_lines(part)
        self.device = part(SUITES[0])[0]["device"]
        every = [x for line in self.lines for x in line.by_matrix.values()]
        self.least, self.most = min(0.4, *every) / 1.3, max(2, *every) * 1.3
        self.bottom = TOP + ROW * len(self.lines)

    def x(self, speedup: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(speedup / self.least, self.most / self.least)

    def draw_axis(self, svg: Element) -> None:
        height = self.bottom - TOP
        add(svg, "rect", x=LEFT, y=TOP, width=self.x(1) - LEFT, height=height, fill="#fbe9e7")
        add(svg, "text", "slower", x=self.x(1) - 5, y=TOP - 7, text_anchor="end", fill=LOSS)
        add(svg, "text", "faster", x=self.x(1) + 5, y=TOP - 7, fill=INK)
        for power in range(math.ceil(math.log10(self.least)), int(math.log10(self.most)) + 1):
            x, stroke = self.x(10**power), "#333" if power == 0 else "#ddd"
            add(svg, "line", x1=x, x2=x, y1=TOP, y2=self.bottom, stroke=stroke)
            label = f"{10**power:,g}\N{MULTIPLICATION SIGN}"
            add(svg, "text", label, x=x, y=self.bottom + 18, text_anchor="middle")
        add(svg, "text", "mean", x=RIGHT + 55, y=TOP - 7, text_anchor="end")
        add(svg, "text", "worst", x=RIGHT + 115, y=TOP - 7, text_anchor="end")

    def draw_line(self, svg: Element, position: int) -> None:
        line, top = self.lines[position], TOP + ROW * position
        middle, baseline = top + ROW / 2, top + 15
        starts_peer = position == 0 or self.lines[position - 1].peer != line.peer
        stroke = "#999" if starts_peer else "#eee"
        add(svg, "line", x1=12, x2=WIDTH - 12, y1=top, y2=top, stroke=stroke)
        if starts_peer:
            add(svg, "text", line.peer, x=12, y=baseline, font_weight="bold")
        add(svg, "text", line.label, x=LEFT - 8, y=baseline, text_anchor="end")
        for matrix, speedup in line.by_matrix.items():
            x, fill = self.x(speedup), colour(speedup)
            dot = add(svg, "circle", cx=x, cy=middle, r=3, fill=fill, opacity=0.45)
            add(dot, "title", f"{matrix}: {factor(speedup)}")
        centre, worst = mean(line.by_matrix), min(line.by_matrix.values())
        add(svg, "rect", x=self.x(centre) - 1.5, y=middle - 7, width=3, height=14)
        for x, figure in ((RIGHT + 55, centre), (RIGHT + 115, worst)):
            fill = colour(figure)
            add(svg, "text", factor(figure), x=x, y=baseline, text_anchor="end", fill=fill)

    def text(self) -> str:
        height = self.bottom + BOTTOM
        svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {height}")
        svg.attrib |= {"font-family": "sans-serif", "font-size": "13", "fill": "#222"}
        add(svg, "rect", width=WIDTH, height=height, fill="white")
        add(svg, "text", f"Strata's speed-up on an {self.device}, in f64", x=12, y=24, font_size=17)
        add(svg, "text", "A dot is a matrix, and a bar is the geometric mean.", x=12, y=44)
        self.draw_axis(svg)
        for position in range(len(self.lines)):
            self.draw_line(svg, position)
        indent(svg, "")
        return tostring(svg, encoding="unicode") + "\n"
