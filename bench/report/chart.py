"""Draws each work's ratios on a logarithmic axis, as SVG."""

import math
from html import escape
from statistics import geometric_mean

from goals import GOALS, Case

# Each has about the same contrast with a white page as with a nearly black one.
INK, AHEAD, BEHIND = "#737b85", "#2b7fdc", "#d9541e"

WIDTH, TOP, LINE = 880, 92, 24
AXIS_LEFT, AXIS_RIGHT = 290, 815
LEAST_POWER, GREATEST_POWER = -1, 6


def place(ratio: float) -> float:
    """What lies beyond the axis is drawn at its end."""
    power = min(max(math.log2(ratio), LEAST_POWER), GREATEST_POWER)
    return round(AXIS_LEFT + (AXIS_RIGHT - AXIS_LEFT) * (power - LEAST_POWER) / (GREATEST_POWER - LEAST_POWER), 1)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def colour(ratio: float) -> str:
    return AHEAD if round(ratio, 2) >= 1 else BEHIND


def dot(x: float, y: float, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="3" fill="{fill}"/>'


def bar(left: float, right: float, y: float, fill: str) -> str:
    return f'<path d="M{left} {y}H{right}" stroke="{fill}" stroke-width="14" opacity="0.35"/>'


def goal_mark(x: float, y: float) -> str:
    return f'<path d="M{x} {y - 9}v18" stroke="{INK}" stroke-width="3"/>'


def axis(bottom: float) -> list[str]:
    shapes = []
    for power in range(LEAST_POWER, GREATEST_POWER + 1):
        x = place(2.0**power)
        beyond = {LEAST_POWER: "≤ ", GREATEST_POWER: "≥ "}.get(power, "")
        shapes.append(f'<path d="M{x} {TOP - 14}V{bottom}" stroke="{INK}" opacity="{0.25 if power else 1}"/>')
        shapes.append(text(x, TOP - 20, f"{beyond}{2.0**power:g}×", 'text-anchor="middle"'))
    return shapes


def line(work: str, cases: list[Case], y: float) -> list[str]:
    goal = GOALS[work]
    ratios = [case.ratio() for case in cases]
    mean = geometric_mean(ratios)
    if goal and goal.peer and any(row.fastest_peer != goal.peer for case in cases for row in case.rows.values()):
        # The goal is a multiple of a slower peer, so it has no place on this axis.
        goal = None
    return [
        text(AXIS_LEFT - 22, y + 5, work, 'text-anchor="end"'),
        bar(place(1), place(mean), y, colour(mean)),
        *([goal_mark(place(goal.ratio), y)] if goal else []),
        *(dot(place(ratio), y, colour(ratio)) for ratio in ratios),
        text(WIDTH - 8, y + 5, f"{mean:.{1 if mean > 2 else 2}f}×", f'text-anchor="end" fill="{colour(mean)}"'),
    ]


def draw(works: dict[str, list[Case]], subtitle: str) -> str:
    title = "libtensor's speed as a multiple of the fastest peer's"
    bottom = TOP + LINE * len(works) - 10
    key = bottom + 24
    shapes = [
        f"<title>{escape(title)}</title>",
        text(8, 22, title, 'font-size="18" font-weight="bold"'),
        text(8, 43, subtitle),
        *axis(bottom),
        *(shape for i, (work, cases) in enumerate(works.items()) for shape in line(work, cases, TOP + LINE * i)),
        dot(AXIS_LEFT, key, AHEAD),
        text(AXIS_LEFT + 10, key + 5, "one case"),
        dot(AXIS_LEFT + 105, key, BEHIND),
        text(AXIS_LEFT + 115, key + 5, "a loss"),
        bar(AXIS_LEFT + 190, AXIS_LEFT + 214, key, AHEAD),
        text(AXIS_LEFT + 222, key + 5, "geometric mean"),
        goal_mark(AXIS_LEFT + 365, key),
        text(AXIS_LEFT + 375, key + 5, "goal"),
    ]
    size = f'width="{WIDTH}" height="{key + 16}" viewBox="0 0 {WIDTH} {key + 16}"'
    style = f'font-family="sans-serif" font-size="14" fill="{INK}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {style}>', *shapes, "</svg>\n"])
