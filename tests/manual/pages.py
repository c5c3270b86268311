"""The project's Markdown pages, split into prose and fenced blocks."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)


@dataclass
class Page:
    path: Path

    def __str__(self):
        return str(self.path.relative_to(ROOT))

    @property
    def text(self):
        return self.path.read_text(encoding="utf-8")

    @property
    def prose(self):
        return FENCED.sub("", self.text)

    def blocks(self, language):
        return [code for its_language, code in FENCED.findall(self.text) if its_language == language]


def page(name):
    return Page(ROOT / name)


PAGES = [
    Page(path)
    for pattern in ("*.md", "docs/**/*.md", "examples/**/*.md", "bindings/*/*.md", "api/README.md", "src/**/*.md")
    for path in sorted(ROOT.glob(pattern))
]
