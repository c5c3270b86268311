import re
from functools import reduce

import numpy as np
import pytest
import scipy

from declarations import API, DECLARED
from description import listed
from pages import PAGES, page

COLUMNS = ["NumPy, SciPy", "TensorFlow", "C", "C++", "Java", "C#", "Go"]
CELLS = [re.split(r" ?\| ?", line)[1:-1] for line in page("docs/names.md").text.splitlines()]
ROWS = [
    dict(zip(COLUMNS, (re.findall(r"`(.*?)`", cell) for cell in row), strict=True))
    for row in CELLS
    if len(row) > 3 and row[2] not in ("C", "---")
]

# Handles are read and freed in each language's own way, and a name's variants go with it.
NOT_OPERATIONS = re.compile(
    r"tsr_(context|error|string|is|dtype|npz|get_api|version|instruction|retain|release|describe|data|strides|number)"
    r"|tsr_(unary|binary|binary_scalar|reduce|fft|(read|write)_elements|(sparse|factor)_(dtype|rank|shape|count))$"
    r"|tsr_(inv_with|factor_(inv|det|slogdet)|program_result_count)$"
    r"|.*_(into|backend|release|position|versioned|held)$"
)


def column(title):
    return {name for row in ROWS for name in row[title]}


def without_arguments(call):
    return re.split(r"[(<[]", call)[0]


@pytest.mark.parametrize(("language", "key"), [("C++", "cpp"), ("Java", "java"), ("C#", "csharp"), ("Go", "go")])
def test_the_names_that_are_written_by_hand_exist(language, key):
    written = API.read(f"bindings/{key}")["written"].values()
    calls = {call for calls in written for call in listed(calls)}
    assert calls <= column(language)
    assert set(map(without_arguments, calls)) - DECLARED[language] == set()


def test_every_operation_has_a_row():
    operations = {name for name in (f"tsr_{name}" for name in API.functions) if not NOT_OPERATIONS.match(name)}
    operations |= {f"TSR_{each.name}" for group in API.groups.values() if group.of for each in group.constants}
    assert operations - set(map(without_arguments, column("C"))) == set()


def test_the_names_from_numpy_and_scipy_exist():
    roots = {"np": np, "scipy": scipy, "linalg": scipy.linalg}
    roots |= {"x": np.ndarray, "rng": np.random.Generator, "csr": scipy.sparse.csr_array}
    for name in column("NumPy, SciPy"):
        if re.fullmatch(r"[\w.]+", name):
            root, *attributes = name.split(".")
            assert reduce(getattr, attributes, roots[root]) is not None


@pytest.mark.parametrize("source", PAGES, ids=str)
def test_the_c_names_on_every_page_exist(source):
    named = set(re.findall(r"\b(?:tsr|TSR)_\w*[^\W_]\b", source.prose))
    assert named - DECLARED["C"] == set()
