"""Holds every generated method of a binding to what C gives for its function's examples.

What a call should give follows from the description and the method's public names. The defaults and fixed values of
api/bindings are among the things under test, so they are not read.
"""

import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np

from description import ROOT, Function, Parameter
from dialects import DIALECTS, Dialect, Inexpressible, changed_by
from library import API, Refused, lib
from methods import Method
from notation import Fixture, Operand, Values, number, read

HERE = Path(__file__).parent
MOST_EXPLAINED = 5
STATUSES = {each.value: each.name for each in API.groups["status"].constants}
lib.raw = cache(lib.raw)  # looking a function up takes longer than these calls

# What a method means by leaving out a parameter, where that is not the description's default.
IMPLIED: dict[tuple[str, str], Values] = {
    ("arange_integers", "arange"): {"start": 0, "dtype": "INT64"},
    ("eye", "eye"): {"columns": number("n")},
    ("fill_integers", "unsigned_integers"): {"flags": frozenset({"UNSIGNED_BOUNDS"})},
    ("fill_integers", "fill_unsigned_integers"): {"flags": frozenset({"UNSIGNED_BOUNDS"})},
    ("reshape", "reshapeview"): {"flags": frozenset({"NO_COPY"})},
    ("sparse_dense_binary", "mul"): {"op": "MULTIPLY"},
    ("sparse_dense_binary", "div"): {"op": "DIVIDE"},
}

# Calls that show what a flag or a default does, where the description's do not.
MORE_EXAMPLES = {
    "banded_cholesky": ["f32[2,2]:row0 BANDS_BY_COLUMN"],
    "fill_integers": ["rng 1 -2 u64[n]"],
}


class Run(NamedTuple):
    method: Method
    inputs: list[Operand | Fixture]
    expected: str


def default(method: Method, parameter: Parameter) -> Any:
    implied = IMPLIED.get((method.plain.name, method.name.lower()), {})
    if parameter.name in implied:
        return implied[parameter.name]
    if parameter.role == "flags":
        return frozenset({"UNSIGNED_BOUNDS"} if any(each.type == "ulong" for each in method.declared) else ())
    if parameter.default:
        return parameter.default if parameter.group else number(parameter.default)
    if not parameter.optional and parameter.role != "axes":
        sys.exit(f"error: {title(method)} leaves out `{parameter.name}`, and IMPLIED does not say what that means")
    return None


def title(method: Method) -> str:
    arguments = ", ".join(f"{each.type} {each.name}".strip() for each in method.declared)
    return f"{method.owner}.{method.name}({arguments})".lstrip(".")


def fillings(method: Method) -> list[str]:
    """The elements to try, so that each operation has inputs that suit it and each flag makes a difference."""
    flags = [flag.name for each in method.plain.taking("flags") for flag in each.flags]
    chosen = ["plain", "fractions"]
    chosen += ["specials", "complex"] if flags or method.entry is not method.plain else []
    chosen += ["integers"] if method.entry is not method.plain else []
    return chosen + ["zeros", "ill-conditioned"] * ("ALLOW_SINGULAR" in flags)


def as_taken(method: Method, values: Values) -> Values:
    """The example, with the method's operation, and defaults for what the method leaves out."""
    given = [each.parameter for each in method.arguments if not each.is_fixed]
    for parameter in method.plain.parameters:
        if parameter.group and method.entry in parameter.group.constants:
            values[parameter.name] = method.entry.name
        elif parameter.role == "result" and method.allocates:
            result = values[parameter.name] = Operand(values[parameter.name].word.partition(":")[0])
            values |= {"dtype": result.dtype.upper(), "shape": result.shape}
        elif parameter.role == "flags" or parameter.role != "context" and parameter not in given:
            values[parameter.name] = default(method, parameter)
    for position, each in enumerate(method.declared):
        if each.role == "operand" and each.type in ("double", "long"):
            values[each.parameter.name] = position + (2 if each.type == "long" else 0.5)
    return values


def changes(dialect: Dialect, method: Method, values: Values, filling: str) -> Iterator[Values]:
    """Nothing, and then other values for one argument at a time."""
    yield {}
    given = [each for each in method.arguments if not each.is_fixed]
    for position, each in enumerate(given if filling == "fractions" else []):
        name = each.parameter.name
        if each.role == "operand" and dialect.takes_numbers(method, each):
            yield {name: position + 2}
        if each.role == "axes" or each.parameter.optional and isinstance(values[name], Operand):
            yield {name: None}
        # One function is enough to try the other dtypes on. NumPy's files cannot hold bfloat16.
        if each.role == "enum" and (name != "dtype" or method.plain.name == "cast"):
            members = dialect.language.type_of(each.parameter.group).members.values()
            yield from ({name: member.name} for member in members if member.name != "BFLOAT16")
    flags = sorted({flag for each in given if each.role == "flags" for flag in dialect.flags_of(each)})
    yield from ({"flags": values["flags"] | set(chosen)} for chosen in [*zip(flags), *pairwise(flags)])


class Comparison:
    def __init__(self, dialect: Dialect, folder: Path, saved: Path) -> None:
        self.dialect, self.folder, self.saved = dialect, folder, saved
        self.file = cache(self.write)
        self.tensor = cache(lambda operand: lib.tensor(lib.load_npy(self.file(operand))))
        self.outcomes: dict[str, Any] = {}
        self.runs: dict[tuple[str, ...], Run] = {}  # by their statements and files
        self.telling: set[tuple[str, str]] = set()  # the flags of a function that were seen to change its outcome

    def write(self, value: Operand | Fixture) -> str:
        if isinstance(value, Operand):
            np.save(stream := io.BytesIO(), value.array())
            data = stream.getvalue()
        else:
            self.call(value.function, value.values)
            data = self.saved.read_bytes()
        path = self.folder / "inputs" / hashlib.sha1(data).hexdigest()
        path.write_bytes(data)
        return str(path)

    def in_c(self, parameter: Parameter, value: Any) -> Any:
        if parameter.role == "path":
            return self.file(value) if isinstance(value, Fixture) else self.saved
        if parameter.role == "flags":
            return sum(map(number, value))
        if parameter.role == "enum":
            return value.lower() if parameter.group is API.groups["dtype"] else number(value)
        if isinstance(value, Fixture):
            return self.call(value.function, value.values)[0]
        if isinstance(value, list):
            return [self.in_c(parameter, each) for each in value]
        if isinstance(value, Operand):
            return lib.load_npy(self.file(value)) if parameter.role == "result" else self.tensor(value)
        return value

    def call(self, function: Function, values: Values) -> tuple[Any, Values]:
        """What it gives, and its arguments."""
        passed = {p.name: self.in_c(p, values[p.name]) for p in function.parameters if p.role != "context"}
        return lib.call(function.name, *passed.values()), passed

    def shown(self, kind: str, value: Any) -> list[bytes]:
        """What `show` makes of a value in each program."""
        if kind == "rng":
            lib.fill_uniform(value, 0, 1, drawn := np.empty(2))
            return self.shown("tensor", drawn)
        if kind == "sparse":
            parts = [lib.sparse_indices(value), lib.sparse_values(value), lib.sparse_to_dense(value)]
            return [data for part in parts for data in self.shown("tensor", part)]
        if kind == "factor":
            return self.shown("tensor", lib.factor_upper(value))
        if kind != "path":
            lib.save_npy(self.saved, value)
        return [self.saved.read_bytes()]

    def outcome(self, function: Function, values: Values) -> Any:
        """Each result and each argument that is written to, as shown, or else the refusal."""
        key = repr([function.name, *(values.get(each.name) for each in function.parameters)])
        if key not in self.outcomes:
            try:
                made, passed = self.call(function, values)
                parts = {name: ("tensor", made[i]) for i, name in enumerate(function.results)}
                parts |= {"": (function.gives, made)} if function.gives and not function.results else {}
                written = function.taking("rng", "result", *["path"] * (not function.gives))
                parts |= {p.name: (p.role, passed[p.name]) for p in written if passed[p.name] is not None}
                self.outcomes[key] = {name: self.shown(*part) for name, part in parts.items()}
            except Refused as refusal:
                self.outcomes[key] = STATUSES[refusal.status]
        return self.outcomes[key]

    def expected(self, method: Method, values: Values) -> str:
        outcome = self.outcome(method.function, values)
        if isinstance(outcome, str):
            return f"refused {outcome}"
        # A result is taken for what its name says, whatever the spelling makes it.
        results = {self.dialect.language.camel(name): name for name in method.function.results}
        names = [results.get(public, name) for name, public in method.results.items()] or [""]
        names = ["result"] if self.dialect.returns_result(method) else names
        names += [each.name for each in changed_by(method, values)]
        return " ".join(data.hex() for name in names for data in outcome.get(name, []))

    def add(self, method: Method, values: Values) -> bool:
        """Whether the call can be made, and C accepts it."""
        if any(each.is_required and values[each.parameter.name] is None for each in method.arguments):
            return False
        if method.function is method.plain.into:
            if isinstance(plain := self.outcome(method.plain, values), str):
                return False
            x = np.load(io.BytesIO(plain[""][0]))
            word = "bool" if x.dtype == bool else f"{x.dtype.kind}{8 * x.itemsize}"
            values = values | {"result": Operand(f"{word}[{','.join(map(str, x.shape))}]")}
        try:
            statements = self.dialect.statements(method, values)
        except Inexpressible:
            return False
        inputs, outcome = self.dialect.inputs, self.outcome(method.function, values)
        self.runs[statements, *map(self.file, inputs)] = Run(method, inputs, self.expected(method, values))
        for flag in values.get("flags", ()):
            without = values | {"flags": values["flags"] - {flag}}
            key = method.plain.name, flag
            if key not in self.telling and outcome != self.outcome(method.function, without):
                self.telling.add(key)
        return not isinstance(outcome, str)

    def add_all(self) -> Iterator[str]:
        """Gives a complaint for each method or flag that is not put to the test."""
        for method in self.dialect.methods:
            function, accepted = method.plain, False
            examples = function.examples + MORE_EXAMPLES.get(function.name, [])
            for example, filling in product(examples, fillings(method)):
                values = as_taken(method, read(function, example, filling))
                for change in changes(self.dialect, method, values, filling):
                    accepted |= self.add(method, values | change)
            if not accepted:
                yield f"C refuses every call of {title(method)}: it needs another example"
        for name in sorted({method.plain.name for method in self.dialect.methods}):
            for flag in (flag.name for each in API.functions[name].taking("flags") for flag in each.flags):
                if (name, flag) not in self.telling:
                    yield f"TSR_{flag} of tsr_{name} is not offered, or needs another example"

    def run(self, command: list[str]) -> Iterator[str]:
        """Writes and runs the program, and gives a complaint for each method that differs from C."""
        numbers = {text: i for i, text in enumerate(dict.fromkeys(text for text, *_ in self.runs))}
        calls = "\n".join(map(self.dialect.call.format, numbers))
        source = (HERE / self.dialect.source).read_text("utf-8")
        (self.folder / self.dialect.source).write_text(source.replace("// The calls go here.", calls), "utf-8")
        rows = "".join("\t".join([str(numbers[text]), *files]) + "\n" for text, *files in self.runs)
        environment = os.environ | {"SAVED": str(self.saved)}
        printed = subprocess.run(command, input=rows, stdout=subprocess.PIPE, env=environment, text=True, check=True)
        wrong: dict[str, str] = {}
        for ((text, *_), run), line in zip(self.runs.items(), printed.stdout.splitlines(), strict=True):
            if essence(line, run.method) != essence(run.expected, run.method):
                outcomes = f"it gives {readable(line)}\nC gives {readable(run.expected)}"
                wrong.setdefault(title(run.method), f"{text}\n{run.inputs}\n{outcomes}")
        for i, (name, about) in enumerate(wrong.items()):
            yield f"{name} differs from C" + f":\n{indent(about, '  ')}" * (i < MOST_EXPLAINED)


def essence(line: str, method: Method) -> str:
    if line.startswith("refused"):
        # Each language names a status in its own way, such as SingularMatrixException, or gives its value.
        line = re.sub(r"\d+", lambda value: STATUSES[int(value[0])], line)
        return re.sub("[ _]|matrix|exception", "", line.lower())
    # The elements of tsr_empty are unspecified, so only the header counts, which ends with a newline.
    return line.partition("200a")[0] if method.plain.name == "empty" else line.strip()


def readable(line: str) -> str:
    if line.startswith("refused"):
        return line
    files = map(bytes.fromhex, line.split())
    return repr([np.load(io.BytesIO(data)) if data.startswith(b"\x93NUMPY") else data for data in files])


def main(key: str, *command: str) -> None:
    folder = ROOT / "build/examples" / key
    shutil.rmtree(folder / "inputs", ignore_errors=True)
    (folder / "inputs").mkdir(parents=True)
    dialect = DIALECTS[key]()
    # Each save waits for the disk, unless its file is in memory.
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as scratch:
        comparison = Comparison(dialect, folder, Path(scratch, "saved"))
        complaints = [*comparison.add_all(), *comparison.run(list(command))]
    if complaints:
        sys.exit("\n".join(f"error: {each}" for each in complaints))
    print(f"{len(comparison.runs)} calls of {len(dialect.methods)} generated methods give what C gives")


if __name__ == "__main__":
    main(*sys.argv[1:])
