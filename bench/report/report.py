"""Merges the results of scripts/bench, prints the tables, and draws the chart beside the results."""

import argparse
import re
import sys
from pathlib import Path

import chart
import results
from cases import RACES, merge
from tables import BINDINGS, ON_THE_PAGE, PRINTED

DOCS = Path(__file__).resolve().parents[2] / "docs"


def with_sections(page: str, sections: dict[str, str]) -> str:
    for name, section in sections.items():
        between = re.search(f"<!-- {name} -->\n(.*)<!-- /{name} -->", page, re.DOTALL)
        if between is None:
            raise ValueError(f"performance.md has lost its markers <!-- {name} --> and <!-- /{name} -->")
        page = f"{page[: between.start(1)]}\n{section}\n\n{page[between.end(1) :]}"
    return page


def replace(path: Path, content: str) -> None:
    unfinished = path.with_suffix(".unfinished")
    unfinished.write_text(content, encoding="utf-8")
    unfinished.replace(path)


def draw(parts: results.Parts) -> str:
    facts = next(parts[name] for name in RACES if name in parts).facts
    threads = "One thread" if facts["threads"] == "1" else f"{facts['threads']} threads"
    return chart.draw(merge(parts), f"{threads} on {facts['processor']}")


def write_docs(folder: Path) -> None:
    """Takes each part's latest results, so that one part can be run again alone."""
    paths = [folder / f"{name}.tsv" for name in (*RACES, *BINDINGS, "functions", "decompositions", "scaling", "sweep")]
    if missing := [path.stem for path in paths if not path.exists()]:
        raise ValueError(f"the page needs every part: run scripts/bench --write-docs {' '.join(missing)}")
    parts = {path.stem: results.read(path) for path in paths}
    page = DOCS / "performance.md"
    sections = {name: section(parts) for name, section in ON_THE_PAGE.items()}
    text, picture = with_sections(page.read_text(encoding="utf-8"), sections), draw(parts)
    replace(page, text)
    replace(DOCS / "performance.svg", picture)


def report(paths: list[Path]) -> None:
    if not all(path.exists() for path in paths):
        raise ValueError("nothing has been measured with these options yet")
    parts = {path.stem: results.read(path) for path in paths}
    if not any(part.rows for part in parts.values()):
        raise ValueError("no case matches the filter")
    print("\n\n".join(filter(None, (section(parts) for section in PRINTED))))
    if merge(parts):
        replace(paths[0].with_name("performance.svg"), draw(parts))
    print(f"\nEvery contender's times, the sweep's table and the chart go to {paths[0].parent}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write-docs", action="store_true")
    parser.add_argument("paths", nargs="+", type=Path)
    options = parser.parse_args()
    try:
        report(options.paths)
        if options.write_docs:
            write_docs(options.paths[0].parent)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
