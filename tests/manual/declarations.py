"""The public names of each language, as docs/names.md writes them, read from the sources."""

import re
from collections import defaultdict

from description import ROOT, Api

API = Api()
C = {f"tsr_{name}" for name in [*API.root["handles"], "api", "get_api"]} | {"TSR_API_VERSION"}
C |= {f"tsr_{entry.name}" for family in API.families for entry in family.entries}
C |= {f"TSR_{name}" for name in API.constants}

# What the manual calls an instance of each class.
VARIABLES = {
    "Tensor": "x",
    "Sparse": "sparse",
    "SparseTensor": "sparse",
    "Rng": "rng",
    "Factor": "factor",
    "Program": "program",
    "FusedProgram": "program",
}


def qualified(owner, member, is_static):
    return f"{owner if is_static else VARIABLES.get(owner)}.{member}"


def cpp():
    for path in ROOT.glob("include/tensor/*.hpp"):
        # Each part is a class, whose members are indented once, or a function.
        for part in re.split(r"^(?=class |\[\[|void )", path.read_text(), flags=re.M):
            if declared := re.match(r"class (\w+)", part):
                yield declared[1]
                members = re.findall(r"^  (?:\[\[nodiscard]] \S+|void) (\w+)\(", part.partition(" private:")[0], re.M)
                yield from (qualified(declared[1], name, is_static=False) for name in members)
            elif declared := re.match(r"(?:\[\[|void)[^(]* (\w+)\(", part):
                yield declared[1]


def go():
    for path in ROOT.glob("bindings/go/*.go"):
        if not path.name.endswith("_test.go"):
            for owner, name in re.findall(r"^func (?:\(\w+ \*?(\w+)\) )?([A-Z]\w*)", path.read_text(), re.M):
                yield qualified(owner, name, is_static=False) if owner else name


def csharp():
    for path in ROOT.glob("bindings/csharp/src/**/*.cs"):
        # Each part starts with a type, whose members are indented once.
        for part in re.split(r"^(?=\w)", path.read_text(), flags=re.M):
            if declared := re.match(r"(?:public [\w ]*|partial )class (\w+)", part):
                owner = declared[1]
                yield f"new {owner}"
                members = r"^    public (static )?(?:unsafe )?(?:\(.*?\)|[^=(\n]*?) (\w+)(?:<\w+>)?(?:\(| =>| \{|$)"
                yield from (qualified(owner, name, static) for static, name in re.findall(members, part, re.M))
                for sign, a, b in re.findall(r"public static \w+ operator (\S+)\((\w+) \w+, (\w+) ", part):
                    yield f"{VARIABLES.get(a)} {sign} {VARIABLES.get(b)}"


def java():
    members, parents, public = {}, defaultdict(list), []
    for path in ROOT.glob("bindings/java/src/main/*/libtensor/*.java"):
        text = path.read_text()
        members[path.stem] = re.findall(r"^  (?:public|default) (static )?[^=(\n]* (\w+)\(", text, re.M)
        if declared := re.search(r"^(public )?[\w ]*(?:class|enum|interface) \w+([^{]*)", text, re.M):
            parents[path.stem] = re.findall(r"[A-Z]\w*", declared[2].partition("permits")[0])
            public += [path.stem] if declared[1] else []
    for owner in public:
        lineage = [owner]
        for ancestor in lineage:
            lineage += parents[ancestor]
            yield from (qualified(owner, name, static) for static, name in members.get(ancestor, []))


DECLARED = {"C": C, "C++": set(cpp()), "Java": set(java()), "C#": set(csharp()), "Go": set(go())}
