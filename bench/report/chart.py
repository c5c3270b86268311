"""Draws each work's ratios on a logarithmic axis, as SVG."""

import math
from html import escape
from statistics import geometric_mean

from cases import RACES, Case

# Each has about the same contrast with a white page as with a nearly black one.
INK = "#737b85"
COLOURS = {"cpp": "#2b7fdc", "python": "#c8641b"}

WIDTH, TOP, LINE, BAR = 880, 122, 28, 10
AXIS_LEFT, AXIS_RIGHT, MEANS = 250, 725, {"cpp": 810, "python": 872}
LEAST_POWER, GREATEST_POWER = -2, 6


def place(ratio: float) -> float:
    """What lies beyond the axis is drawn at its end."""
    power = min(max(math.log2(ratio), LEAST_POWER), GREATEST_POWER)
    return round(AXIS_LEFT + (AXIS_RIGHT - AXIS_LEFT) * (power - LEAST_POWER) / (GREATEST_POWER - LEAST_POWER), 1)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def dot(x: float, y: float, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="2.5" fill="{fill}"/>'


def bar(left: float, right: float, y: float, fill: str) -> str:
    return f'<path d="M{left} {y}H{right}" stroke="{fill}" stroke-width="{BAR}" opacity="0.4"/>'


def axis(bottom: float) -> list[str]:
    shapes = []
    for power in range(LEAST_POWER, GREATEST_POWER + 1):
        x = place(2.0**power)
        beyond = {LEAST_POWER: "≤ ", GREATEST_POWER: "≥ "}.get(power, "")
        shapes.append(f'<path d="M{x} {TOP - 16}V{bottom}" stroke="{INK}" opacity="{0.25 if power else 1}"/>')
        shapes.append(text(x, TOP - 22, f"{beyond}{2.0**power:g}×", 'text-anchor="middle"'))
    return shapes


def line(work: str, cases: list[Case], y: float) -> list[str]:
    shapes = [text(AXIS_LEFT - 14, y + 5, work, 'text-anchor="end"')]
    measured = {part: ratios for part in RACES if (ratios := [c.rows[part].ratio() for c in cases if part in c.rows])}
    for i, (part, ratios) in enumerate(measured.items()):
        mean, colour, level = geometric_mean(ratios), COLOURS[part], y + BAR * (i - (len(measured) - 1) / 2)
        shapes.append(bar(place(1), place(mean), level, colour))
        shapes += [dot(place(ratio), level, colour) for ratio in ratios]
        figure = f"{mean:.{2 if mean < 2 else 1 if mean < 20 else 0}f}×"
        shapes.append(text(MEANS[part], y + 5, figure, f'text-anchor="end" fill="{colour}"'))
    return shapes


def key(y: float) -> list[str]:
    return [
        bar(8, 32, y, INK),
        text(40, y + 5, "geometric mean"),
        dot(184, y, INK),
        text(194, y + 5, "one case"),
        text(290, y + 5, "Left of 1×, a peer is faster."),
        *(text(MEANS[part], TOP - 22, RACES[part], f'text-anchor="end" fill="{COLOURS[part]}"') for part in RACES),
    ]


def draw(works: dict[str, list[Case]], subtitle: str) -> str:
    title = "libtensor's speed as a multiple of the fastest peer's, in C++ and in Python"
    bottom = TOP + LINE * len(works) - 12
    shapes = [
        f"<title>{escape(title)}</title>",
        text(8, 22, title, 'font-size="18" font-weight="bold"'),
        text(8, 43, subtitle),
        *key(66),
        *axis(bottom),
        *(shape for i, (work, cases) in enumerate(works.items()) for shape in line(work, cases, TOP + LINE * i)),
    ]
    size = f'width="{WIDTH}" height="{bottom + 6}" viewBox="0 0 {WIDTH} {bottom + 6}"'
    style = f'font-family="sans-serif" font-size="14" fill="{INK}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {style}>', *shapes, "</svg>\n"])
