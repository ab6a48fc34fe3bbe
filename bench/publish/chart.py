"""Draws every speed-up as a dot on a logarithmic axis, in SVG."""

import math
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from results import Row, factor, mean, speedups

WIDTH, LEFT, RIGHT, TOP, ROW, BOTTOM = 860, 120, 730, 76, 26, 34
COLOURS = {"f64": "#0b5fa5", "f32": "#d9730d"}


def add(parent: Element, tag: str, text: str = "", **attributes: float | str) -> Element:
    spelled = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{value:.5g}"
        for name, value in attributes.items()
    }
    child = SubElement(parent, tag, spelled)
    child.text = text
    return child


class Chart:
    def __init__(self, runs: dict[str, list[Row]]) -> None:
        """`runs` has the results for each type. The first one's means order the rows."""
        self.runs = {name: speedups(results) for name, results in runs.items()}
        means = {group: mean(s) for run in reversed(self.runs.values()) for group, s in run.items()}
        self.groups = sorted(means, key=lambda group: -means[group])
        every = [x for run in self.runs.values() for s in run.values() for x in s.values()]
        self.powers = range(
            math.floor(math.log2(min(0.5, *every))), math.ceil(math.log2(max(2, *every))) + 1
        )
        self.bottom = TOP + ROW * len(self.groups)
        self.device = next(iter(runs.values()))[0]["device"]

    def x(self, speedup: float) -> float:
        share = (math.log2(speedup) - self.powers[0]) / (len(self.powers) - 1)
        return LEFT + share * (RIGHT - LEFT)

    def draw_axis(self, svg: Element) -> None:
        height = self.bottom - TOP
        add(svg, "rect", x=LEFT, y=TOP, width=self.x(1) - LEFT, height=height, fill="#fbe9e7")
        add(svg, "text", "slower", x=self.x(1) - 5, y=TOP - 7, text_anchor="end", fill="#a33")
        add(svg, "text", "faster", x=self.x(1) + 5, y=TOP - 7)
        for power in self.powers:
            x, stroke = self.x(2**power), "#333" if power == 0 else "#ddd"
            add(svg, "line", x1=x, x2=x, y1=TOP, y2=self.bottom, stroke=stroke)
            label = f"{2**power:g}\N{MULTIPLICATION SIGN}"
            add(svg, "text", label, x=x, y=self.bottom + 18, text_anchor="middle")

    def draw_run(self, svg: Element, position: int, name: str) -> None:
        layer = add(svg, "g", fill=COLOURS[name])
        column = RIGHT + 55 * (position + 1)
        add(layer, "text", name, x=column, y=TOP - 7, text_anchor="end", font_weight="bold")
        for group, by_matrix in self.runs[name].items():
            top = TOP + ROW * self.groups.index(group)
            y = top + ROW * (position + 1) / (len(self.runs) + 1)
            for matrix, speedup in by_matrix.items():
                dot = add(layer, "circle", cx=self.x(speedup), cy=y, r=3, opacity=0.5)
                add(dot, "title", f"{matrix}: {factor(speedup)}")
            centre = mean(by_matrix)
            add(layer, "rect", x=self.x(centre) - 1.5, y=y - 6, width=3, height=12)
            add(layer, "text", factor(centre), x=column, y=top + 17, text_anchor="end")

    def text(self) -> str:
        height = self.bottom + BOTTOM
        svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {height}")
        svg.attrib |= {"font-family": "sans-serif", "font-size": "13", "fill": "#222"}
        add(svg, "rect", width=WIDTH, height=height, fill="white")
        add(svg, "text", f"Speed-up over cuSPARSE on an {self.device}", x=12, y=24, font_size=17)
        add(svg, "text", "A dot is a matrix. Bars and figures are geometric means.", x=12, y=44)
        self.draw_axis(svg)
        for row, group in enumerate(self.groups):
            y = TOP + ROW * row
            add(svg, "line", x1=12, x2=WIDTH - 12, y1=y, y2=y, stroke="#eee")
            add(svg, "text", group, x=LEFT - 8, y=y + 17, text_anchor="end")
        for position, name in enumerate(self.runs):
            self.draw_run(svg, position, name)
        indent(svg, "")
        return tostring(svg, encoding="unicode") + "\n"
