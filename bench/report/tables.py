"""The report's sections, as Markdown whose columns also line up on a terminal."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import geometric_mean, median

from cases import GRID, RACES, WORKS, Case, merge
from results import Parts, Row

BINDINGS = {"java": "Java", "go": "Go"}

# Among thousands of short races, a smaller loss than this is mostly noise.
BEHIND = 0.9

# Smaller losses come and go between runs, so the page only counts them.
FAR_BEHIND = 0.6


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Leaves out empty columns."""
    columns = []
    for title, *cells in zip(head, *rows, strict=True):
        if any(cells):
            width = max(map(len, [title, *cells]))
            columns.append([cell.ljust(width) for cell in (title, "-" * width, *cells)])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def without_repeats(rows: list[list[str]]) -> list[list[str]]:
    """Names each work only in its first row."""
    return [["" if i and row[0] == rows[i - 1][0] else row[0], *row[1:]] for i, row in enumerate(rows)]


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e9), ("µs", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def is_loss(ratio: float) -> bool:
    """Judges a ratio as it is printed."""
    return round(ratio, 2) < 1


def multiple(ratio: float) -> str:
    text = f"{ratio:.2f}" if ratio < 5 else f"{ratio:.1f}" if ratio < 20 else f"{ratio:.0f}"
    return f"**{text}**" if is_loss(ratio) else text


def against_fastest(row: Row | None) -> str:
    return f"{multiple(row.ratio())} {row.fastest_peer}" if row else ""


def described(case: Case) -> str:
    """The grid is reported in ratios alone."""
    time = "" if case.work == GRID else f", {duration(case.first.ours)}"
    return f"{against_fastest(case.worst)}, `{case.name}`{time}"


def summary(parts: Parts) -> str:
    """A line for each work, with its worst and best cases."""
    works, rows = merge(parts), []
    for work, cases in works.items():
        ranked = sorted(cases, key=Case.ratio)
        losses = sum(is_loss(case.ratio()) for case in cases)
        tally = f"**{losses}/{len(cases)}**" if losses else f"0/{len(cases)}"
        gains = sorted(row.ratio() for row in parts["scaling"].of(work))
        spread = " to ".join(dict.fromkeys(map(multiple, gains[:1] + gains[-1:])))
        best = described(ranked[-1]) if len(cases) > 1 else ""
        rows.append([work, tally, described(ranked[0]), best, spread])
    head = ["work", "lost", "worst case", "best case", f"{parts['scaling'].facts['threads']} threads"]
    return f"{table(head, rows)}\n\n{grid_mean(works[GRID])}"


def grid_mean(cases: list[Case]) -> str:
    return f"Over the {GRID}, the geometric mean is {multiple(geometric_mean(map(Case.ratio, cases)))}."


def peers(parts: Parts) -> str:
    cases = [case for work, cases in merge(parts).items() if work != GRID for case in cases]
    if not cases:
        return ""
    races = [name for name in RACES if name in parts]
    rows = []
    for case in cases:
        first = case.first
        limit = f"{first.limit[1]:.0%} of {first.limit[0]}" if first.limit else ""
        ratios = [against_fastest(case.rows.get(name)) for name in races]
        rows.append([case.work, f"`{case.name}`", duration(first.ours), *ratios, limit])
    head = ["work", "case", "libtensor", *(f"in {RACES[name]}" for name in races), "limit"]
    return table(head, without_repeats(rows))


def grid(parts: Parts) -> str:
    """Cases are named "DTYPE K=k N=n M=m". Each cell has every part's ratio."""
    cases = merge(parts).get(GRID)
    if not cases:
        return ""
    cells: dict[str, dict[str, str]] = {}
    for case in cases:
        dtype, diagonals, order, columns = case.name.split()
        cell = " / ".join(multiple(row.ratio()) for row in case.rows.values())
        cells.setdefault(f"{dtype} {order} {columns}", {})[diagonals] = cell
    counts = sorted({name for row in cells.values() for name in row}, key=lambda name: int(name.removeprefix("K=")))
    rows = [[system, *(row.get(count, "") for count in counts)] for system, row in cells.items()]
    head = [" / ".join(name for part, name in RACES.items() if part in parts), *counts]
    return f"{table(head, rows)}\n\n{grid_mean(cases)}"


def scaling(parts: Parts) -> str:
    """A line a work, since most of its cases scale alike."""
    if "scaling" not in parts:
        return ""
    rows = []
    for work in WORKS:
        if cases := sorted(parts["scaling"].of(work), key=Row.ratio):
            ends = [f"{multiple(row.ratio())} `{row.case}`" for row in (cases[0], cases[-1])]
            rows.append([work, ends[0], ends[1] if len(cases) > 1 else ""])
    return table([f"{parts['scaling'].facts['threads']} threads over one", "least gain", "most gain"], rows)


def cliffs(parts: Parts) -> str:
    if "sweep" not in parts or not parts["sweep"].rows:
        return ""
    rows = [[series, f"`{point}`", description] for series, point, description in parts["sweep"].cliffs]
    tally = f"Cliffs among the {len(parts['sweep'].rows)} points of the sweep: {len(rows)}."
    return f"{tally}\n\n{table(['series', 'at', 'takes'], without_repeats(rows))}".strip()


def functions(parts: Parts, listed_below: float = BEHIND) -> str:
    """Cases are named "CALL; DTYPE; ELEMENTS". A line for each size, and one for each call that is behind at any."""
    if "functions" not in parts or not parts["functions"].rows:
        return ""
    calls: dict[tuple[str, str, str], dict[str, Row]] = {}
    for row in parts["functions"].rows.values():
        call, dtype, size = row.case.split("; ")
        calls.setdefault((row.work, call, dtype), {})[size] = row
    sizes = sorted({size for rows in calls.values() for size in rows}, key=int)
    tallies = []
    for size in sizes:
        ratios = [rows[size].ratio() for rows in calls.values() if size in rows]
        behind = sum(ratio < BEHIND for ratio in ratios)
        tallies.append([f"{int(size):,}", str(len(ratios)), multiple(median(ratios)), str(behind)])
    losses = [
        [function, f"`{call}`", dtype, *(against_fastest(rows.get(size)) for size in sizes)]
        for (function, call, dtype), rows in sorted(calls.items())
        if min(map(Row.ratio, rows.values())) < listed_below
    ]
    missing = ", ".join(f"`{name}`" for name in parts["functions"].unmeasured)
    sections = [
        table(["elements", "cases", "median ratio", f"below {BEHIND}"], tallies),
        table(["function", "in NumPy", "dtype", *(f"{int(size):,}" for size in sizes)], without_repeats(losses)),
        missing and f"**These functions have no row in `bench/python/function_rows.py`:** {missing}.",
    ]
    return "\n\n".join(filter(None, sections))


def decompositions(parts: Parts) -> str:
    """Cases are named "SHAPE; DTYPE". A line for each work, with the other dtypes' range in one cell."""
    if "decompositions" not in parts or not parts["decompositions"].rows:
        return ""
    part, lines = parts["decompositions"], []
    for work in dict.fromkeys(work for work, _ in part.rows):
        cells, others = [], []
        for row in part.of(work):
            shape, dtype = row.case.split("; ")
            if dtype == "float64":
                cells.append(f"{shape}: {multiple(row.ratio())}")
            else:
                others.append(row.ratio())
        lines.append([work, "; ".join(cells), f"{multiple(min(others))} to {multiple(max(others))}" if others else ""])
    return table(["work", "float64", "other dtypes"], lines)


def bindings(parts: Parts) -> str:
    present = [name for name in BINDINGS if name in parts]
    rows = []
    for key in dict.fromkeys(key for name in present for key in parts[name].rows):
        rows.append([key[0], f"`{key[1]}`"])
        for name in present:
            row = parts[name].rows.get(key)
            rows[-1] += [duration(row.ours) if row else "", against_fastest(row)]
    head = [title for name in present for title in (f"from {BINDINGS[name]}", "ratio")]
    return table(["work", "case", *head], without_repeats(rows))


def setting(parts: Parts) -> str:
    """Parts that were run apart may differ, and then every value is given."""

    def fact(name: str) -> str:
        measured = [part for key, part in parts.items() if name != "threads" or key != "scaling" or len(parts) == 1]
        return " or ".join(dict.fromkeys(part.facts[name] for part in measured))

    crowded = max(parts, key=lambda name: int(parts[name].facts["others"]))
    lines = [
        f"- Processor: {fact('processor')}. Threads: {fact('threads')}. Rounds: {fact('rounds')}.",
        f"- Other programs used at most {parts[crowded].facts['others']}% of one core, during `{crowded}`.",
        f"- Compiler: {fact('compiler')}.",
    ]
    for name, language in (RACES | BINDINGS).items():
        if name in parts and parts[name].versions:
            lines.append(f"- {language}: {', '.join(map(' '.join, parts[name].versions.items()))}.")
    return "\n".join(lines)


# A run prints every case, and the manual's page has a summary between markers of these names.
PRINTED = [peers, grid, functions, decompositions, scaling, cliffs, bindings, setting]
ON_THE_PAGE: dict[str, Callable[[Parts], str]] = {
    "summary": summary,
    "functions": partial(functions, listed_below=FAR_BEHIND),
    "decompositions": decompositions,
    "cliffs": cliffs,
    "bindings": bindings,
    "setting": setting,
}
