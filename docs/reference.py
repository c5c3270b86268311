"""Writes reference.md from the comments in include/tensor.h. Run it as `python3 docs/reference.py`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PAGE = Path(__file__).with_name("reference.md")
HEADER = PAGE.parent.parent / "include" / "tensor.h"

TITLE = """# C reference

Generated from [include/tensor.h](../include/tensor.h) by `python3 docs/reference.py`; edit the header, not this page.
[Names](names.md) gives the same operations in Java, C# and Go."""

# Only C++ and the compiler need the first two, and the table repeats every prototype.
HIDDEN = re.compile(r"^#if(def __cplusplus| defined).*?^#endif|^#[^\n]*|^/\* Generated.*?: end \*/", re.M | re.S)
COMMENT = r"/\*.*?\*/"
SECTION = re.compile(r"== (.*) ==\s*")


@dataclass
class Paragraph:
    """What stands between two blank lines of the header: a comment, declarations, or both."""

    comment: str
    code: str

    @property
    def functions(self) -> list[str]:
        return re.findall(r"^(?!typedef)\w[\w *]* (tsr_\w+)\(", self.code, re.M)

    @property
    def name(self) -> str | None:
        """The function or the one type that it declares."""
        names = self.functions or re.findall(r"^typedef [^(;{]*?(tsr_\w+)(?:;| \{)|\(\*(tsr_\w+)\)", self.code, re.M)
        return "".join(names[0]) if len(names) == 1 else None


def paragraphs(header: str) -> Iterator[Paragraph]:
    for text in re.split(r"\n\n+", HIDDEN.sub("", header).strip()):
        comment = re.match(COMMENT, text, re.S)
        words = re.sub(r"\A/\*+ |\s*\*/\Z|^ \* ?", "", comment[0], flags=re.M) if comment else ""
        yield Paragraph(words, text[comment.end() if comment else 0 :].strip())


def require_comments(paragraph: Paragraph) -> None:
    undocumented = paragraph.functions[1:] if paragraph.comment else paragraph.functions
    if undocumented:
        raise ValueError(f"{undocumented[0]} needs a paragraph of its own in {HEADER.name}, with a comment above it")


def markdown(comment: str, anchors: set[str]) -> str:
    """Keeps `code` as it is, marks up the API's names, and escapes what Markdown would take for its own."""

    def marked(match: re.Match[str]) -> str:
        text = match[0]
        if text.startswith("`"):
            return text
        if text in anchors:
            return f"[`{text}`](#{text})"
        return f"\\{text}" if len(text) == 1 else f"`{text}`"

    return re.sub(r"`[^`]*`|\b(?:tsr|TSR)_\w+|[*<]", marked, comment)


def render(header: str) -> str:
    rules, *body = paragraphs(header)
    anchors = {paragraph.name for paragraph in body if paragraph.name}
    contents, blocks = [], []
    for paragraph in body:
        require_comments(paragraph)
        comment = paragraph.comment
        if section := SECTION.match(comment):
            contents.append(f"[{section[1]}](#{section[1].lower().replace(' ', '-')})")
            blocks.append(f"## {section[1]}")
            comment = comment[section.end() :]
        if paragraph.name:
            blocks.append(f"### {paragraph.name}")
        blocks += [paragraph.code and f"```c\n{paragraph.code}\n```", markdown(comment, anchors)]
    _, _, listed_rules = rules.comment.partition("\n\n")
    return "\n\n".join(filter(None, [TITLE, " ·\n".join(contents), markdown(listed_rules, anchors), *blocks])) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(HEADER.read_text(encoding="utf-8")), encoding="utf-8")
