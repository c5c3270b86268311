"""Writes include/tensor.h, and the lists of its functions that the library and the fault tests compile."""

import json
import textwrap

from description import NOTICE, Api, Declaration, Function, Group

WIDTH = 100

HEADER = """\
/* {notice} */

/* libtensor: the whole public API, in C99.
 *
{conventions}
 */
#ifndef TSR_TENSOR_H
#define TSR_TENSOR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#if defined(__GNUC__) && !defined(SWIG)
#pragma GCC visibility push(default)
#endif

{body}

/* == The function table == */

enum {{ TSR_API_VERSION = {count} }}; /* the number of entries */
typedef struct tsr_api {{
{members}
}} tsr_api;

{get_api}

#if defined(__GNUC__) && !defined(SWIG)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}}
#endif

#endif
"""
GET_API = Declaration(
    "get_api",
    "Every function above in one table, `tsr_api`, so that a dlopen user needs one dlsym. Pass TSR_API_VERSION. "
    "The table is only ever appended to; the result is NULL if the library is older than `version`.",
    "const tsr_api* tsr_get_api(uint32_t version);",
)


def wrap(text: str, first: str, rest: str, width: int = WIDTH) -> str:
    words = " ".join(text.split())
    return textwrap.fill(words, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def comment(text: str, first: str = "/** ", indent: str = "") -> str:
    return wrap(text, indent + first, indent + " * ", WIDTH - len(" */")) + " */"


def parameter_list(pairs: list[tuple[str, str]]) -> str:
    return ", ".join(f"{kind} {name}" for kind, name in pairs) or "void"


def prototype(function: Function) -> str:
    start = f"{function.returns} tsr_{function.name}("
    # Lines break between parameters only.
    whole = parameter_list(function.in_c).replace(" ", "~").replace(",~", ", ")
    return wrap(f"{whole});", start, " " * len(start)).replace("~", " ")


def enumeration(group: Group) -> str:
    lines = [f"typedef int32_t tsr_{group.name};"] * group.has_type + ["enum {"]
    for constant in group.constants:
        line = f"  TSR_{constant.name} = {constant.value}{',' * (constant is not group.constants[-1])}"
        beside = f"{line} /* {constant.doc} */" if constant.doc else line
        lines += [beside] if len(beside) <= WIDTH else [comment(constant.doc, "/* ", "  "), line]
    return "\n".join([*lines, "};"])


def declaration(entry: Group | Declaration | Function) -> str:
    if isinstance(entry, Declaration):
        return entry.declaration
    return enumeration(entry) if isinstance(entry, Group) else prototype(entry)


def documentation(entry: Group | Declaration | Function) -> str:
    if not isinstance(entry, Function):
        return entry.doc
    flags = ", ".join(f"TSR_{flag.name}" for each in entry.taking("flags") for flag in each.flags)
    return entry.doc + entry.about_results({name: name for name in entry.results}) + (flags and f" Flags: {flags}.")


def documented(entry: Group | Declaration | Function) -> str:
    return (comment(documentation(entry)) + "\n" if entry.doc else "") + declaration(entry)


def handles(api: Api) -> str:
    own = [f"typedef struct tsr_{name} tsr_{name};" for name in api.root["handles"]]
    return "\n".join(own + [f"struct {name};" for name in api.root["foreign_structs"]])


def header(api: Api) -> str:
    body = [handles(api)]
    for family in api.families:
        about = "\n *\n" + comment(family.doc, " * ") if family.doc else " */"
        body += [f"/* == {family.title} =={about}", *map(documented, family.entries)]
    return HEADER.format(
        notice=NOTICE,
        conventions="\n".join(wrap(rule, " * - ", " *   ") for rule in api.root["conventions"]),
        body="\n\n".join(body),
        count=len(api.table),
        members="\n".join(f"  {each.returns} (*{each.name})({parameter_list(each.in_c)});" for each in api.table),
        get_api=documented(GET_API),
    )


def example_row(function: Function, example: str) -> str:
    """The example as the fault tests take it: behind the function's name, and with all its flags."""
    words = example.split()
    for flags in function.taking("flags"):
        before = function.parameters[: function.parameters.index(flags)]
        place = sum(len(parameter.in_c) for parameter in before if parameter.role != "context")
        words.insert(place, "|".join(flag.name for flag in flags.flags) or "0")
    return " ".join([function.name, *words])


def fault_table(api: Api) -> str:
    lines = [f"// {NOTICE}", "", "const std::vector<Prototype> kPrototypes = {"]
    for function in api.table:
        parameters = ", ".join(f'"{kind} {name}"' for kind, name in function.in_c)
        lines.append(f'    {{tsr_{function.name}, "{function.name}", "{function.returns}", {{{parameters}}}}},')
    lines += ["};", "", "const std::vector<Constant> kConstants = {"]
    for group in api.groups.values():
        lines += [f'    {{"tsr_{group.name}", "{each.name}", TSR_{each.name}}},' for each in group.constants]
    lines += ["};", "", "const std::vector<std::string> kExamples = {"]
    for function in api.functions.values():
        lines += [f"    {json.dumps(example_row(function, example))}," for example in function.examples]
    return "\n".join([*lines, "};\n"])


def files(api: Api) -> dict[str, str]:
    return {
        "include/tensor.h": header(api),
        "src/capi/api_entries.inc": f"// {NOTICE}\n" + "".join(f"tsr_{each.name},\n" for each in api.table),
        "tests/faults/api.inc": fault_table(api),
    }
