"""Writes the C reference and the table of names."""

import re

from description import NOTICE, Api, Constant, DescriptionError, Function, Group
from header import GET_API, declaration, documentation
from language import Language

REFERENCE = """# C reference

All of [include/tensor.h](../include/tensor.h). [Names](names.md) gives the same operations in C++, Java, C# and Go."""


def markdown(text: str, anchors: set[str]) -> str:
    """Keeps `code` as it is, marks up the API's names, and escapes what Markdown would take for its own."""

    def marked(match: re.Match[str]) -> str:
        if match[0].startswith("`"):
            return match[0]
        if match[0] in anchors:
            return f"[`{match[0]}`](#{match[0]})"
        return f"\\{match[0]}" if len(match[0]) == 1 else f"`{match[0]}`"

    return re.sub(r"`[^`]*`|\b(?:tsr|TSR)_\w+|[*<]", marked, " ".join(text.split()))


def reference(api: Api) -> str:
    sections = [(family.title, family.doc, family.entries) for family in api.families]
    sections.append(("The function table", "", [GET_API]))
    entries = [entry for _, _, entries in sections for entry in entries]
    anchors = {f"tsr_{entry.name}" for entry in entries if not isinstance(entry, Group) or entry.has_type}
    blocks = [
        REFERENCE,
        " ·\n".join(f"[{title}](#{title.lower().replace(',', '').replace(' ', '-')})" for title, _, _ in sections),
    ]
    blocks.append("\n".join(f"- {markdown(rule, anchors)}" for rule in api.root["conventions"]))
    for title, doc, entries in sections:
        blocks += [f"## {title}", markdown(doc, anchors)]
        for entry in entries:
            blocks += [f"### tsr_{entry.name}"] * (f"tsr_{entry.name}" in anchors)
            blocks += [f"```c\n{declaration(entry)}\n```", markdown(documentation(entry), anchors)]
    return "\n\n".join(filter(None, blocks))


def c_call(function: Function) -> str:
    return f"tsr_{function.name}({', '.join('&' * kind.endswith('**') + name for kind, name in function.in_c)})"


def cell(names: list[str]) -> str:
    return ", ".join(f"`{name}`" if re.search(r"[.[@+*/(_]", name) else name for name in names if name)


def row(entry: Function | Constant, languages: list[Language]) -> str:
    columns = [entry.numpy.split(", "), entry.tensorflow.split(", ")]
    columns.append([c_call(entry) if isinstance(entry, Function) else f"TSR_{entry.name}"])
    for language in languages:
        columns.append(language.names(entry))
        if not columns[-1]:
            raise DescriptionError(f"bindings/{language.key}.toml does not say how {entry.name} is written")
    return f"| {' | '.join(map(cell, columns))} |"


def names(api: Api, languages: list[Language]) -> str:
    titles = ["NumPy, SciPy", "TensorFlow", "C", *(language.title for language in languages)]
    blocks = [(api.folder / "names.md").read_text(encoding="utf-8").strip()]
    for family in api.families:
        groups = [entry for entry in family.entries if isinstance(entry, Group) and entry.of]
        entries: list[Function | Constant] = [constant for group in groups for constant in group.constants]
        entries += [each for each in family.entries if isinstance(each, Function) and (each.numpy or each.tensorflow)]
        if entries:
            calls = " or ".join(f"`{c_call(api.functions[group.of])}`" for group in groups)
            table = [
                f"| {' | '.join(titles)} |",
                "|---" * len(titles) + "|",
                *(row(each, languages) for each in entries),
            ]
            blocks += [f"## {family.title}", calls and f"C passes the constant to {calls}.", "\n".join(table)]
    return "\n\n".join(filter(None, blocks))


def files(api: Api, languages: list[Language]) -> dict[str, str]:
    pages = {"docs/reference.md": reference(api), "docs/names.md": names(api, languages)}
    return {path: f"<!-- {NOTICE} -->\n\n{text}\n" for path, text in pages.items()}
