"""Reads example calls (tests/faults/fixtures.txt explains them), and makes the tensors that they name."""

import math
import re
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from description import LISTS, ROOT, Function
from library import API

LENGTHS = {"n": 5, "m": 3, "b": 2, "L": 7}
LARGE = 32  # outweighs the rest of a row, which still shows in the result
CONSTANTS = {"zero": 0, "one": 1, "negative": -1, "large": LARGE, "nan": math.nan}
KINDS = {"bool": "bool", "i": "int", "u": "uint", "f": "float", "c": "complex"}
FIXTURES = dict(re.findall(r"^(\w+) = (.*)", (ROOT / "tests/faults/fixtures.txt").read_text("utf-8"), re.M))

# A call's arguments, by the names of their parameters. An enum's is a constant's name, and flags are a set of those.
Values = dict[str, Any]


@dataclass(frozen=True)
class Operand:
    """A tensor, such as f32[n,m]:T. The plain filling is 0, 1 and 2; the others replace those of floats."""

    word: str
    seed: str = ""
    filling: str = "plain"

    @property
    def dtype(self) -> str:
        return re.sub("^[a-z]+", lambda kind: KINDS[kind[0]], self.word.partition("[")[0])

    @property
    def shape(self) -> list[int]:
        return numbers(self.word)

    def array(self) -> Any:
        dtype, traits, filling = np.dtype(self.dtype), self.word.split(":")[1:], self.filling
        random = np.random.default_rng(zlib.crc32(self.seed.encode()))
        x = random.integers(0, 3, self.shape).astype(complex)
        # Integers are left as they are, since they may be indices.
        if dtype.kind in "fc" and filling != "plain":
            x = np.array(random.uniform(-2.5, 2.5, self.shape) + 1j * random.uniform(-2.5, 2.5, self.shape))
            dtype = {"integers": np.dtype("int32"), "complex": np.dtype("complex64")}.get(filling, dtype)
            if filling == "specials":
                x.flat[1:6] = [math.nan, math.inf, -math.inf, -0.0, 0]
        large = LARGE
        if filling == "ill-conditioned" and dtype.kind in "fc":
            x[...], large = 1, 1 + np.finfo(dtype).eps
        for trait in traits:
            if trait in CONSTANTS:
                x[...] = CONSTANTS[trait]
            elif trait == "ramp":
                x.flat[:] = range(x.size)
            elif trait == "diagonal":
                x[..., np.eye(x.shape[-2], x.shape[-1]) == 1] = large
            elif trait in ("row0", "row1"):
                x[..., int(trait[-1]), :] = large
        if filling == "zeros":
            x[...] = 0
        return np.array(x if dtype.kind == "c" else x.real, dtype, order="F" if "T" in traits else "C")


@dataclass(frozen=True)
class Fixture:
    """The handle or the file that a call makes."""

    call: str
    filling: str

    @property
    def function(self) -> Function:
        function: Function = API.functions[self.call.split()[0]]
        return function

    @property
    def values(self) -> Values:
        return read(self.function, self.call.partition(" ")[2], self.filling, has_flags=True)


def number(word: str) -> Any:
    if word in API.constants:
        return API.constants[word].value
    factors = [LENGTHS.get(factor) or float(factor) for factor in word.split("*")]
    return int(product) if (product := float(math.prod(factors))).is_integer() else product


def numbers(word: str) -> list[int]:
    return [number(each) for inside in re.findall(r"\[(.+)\]", word) for each in inside.split(",")]


def read(function: Function, example: str, filling: str, has_flags: bool = False) -> Values:
    words, values = (word.lstrip("?!+") for word in example.split()), Values()
    for parameter in function.parameters:
        name, role = parameter.name, parameter.role
        if role == "context":
            continue
        count = next(words) if role in LISTS else ""
        word = next(words) if role != "flags" or has_flags else "0"
        if role == "flags":
            values[name] = frozenset(word.split("|")) - {"0"}
        elif role == "tensors":
            values[name] = [Operand(each, f"{name}{i}", filling) for i, each in enumerate(word.split(";"))]
        elif role in LISTS:
            values[name] = None if count == "ALL_AXES" else numbers(word)
        elif word in FIXTURES:
            values[name] = Fixture(FIXTURES[word], "plain" if role == "path" else filling)
        elif word.startswith("@"):
            # Overlap is the library's business, and a tensor of the same shape tells more of a binding.
            values[name] = Operand(values[word[1:]].word, name)
        elif "[" in word:
            values[name] = Operand(word, name, "plain" if role == "result" else filling)
        else:
            values[name] = None if word == "NULL" else word if role in ("enum", "path") else number(word)
    return values
