"""Each binding's linter refuses private code that nothing uses, so what is called is reachable from its API."""

import re

import pytest

from description import ROOT, Api

SOURCES = {"java": "java/src/main/**/*.java", "csharp": "csharp/src/**/*.cs", "go": "go/*.go"}


def calls_in(source):
    return set(re.findall(r"\b(?:tsr|shim)_\w+", re.sub(r"//.*|(?s:/\*.*?\*/)", "", source).lower()))


def source_of(language):
    paths = [path for path in (ROOT / "bindings").glob(SOURCES[language]) if not path.stem.endswith("_test")]
    return "".join(path.read_text(encoding="utf-8") for path in paths)


@pytest.mark.parametrize("language", SOURCES)
def test_every_status_has_its_own_error(language):
    statuses = {f"TSR_{each.name}" for each in Api().groups["status"].constants} - {"TSR_OK", "TSR_INTERNAL"}
    assert statuses - set(re.findall(r"TSR_\w+", source_of(language))) == set()


@pytest.mark.parametrize("language", SOURCES)
def test_every_function_is_in_every_binding(language):
    called = calls_in(source_of(language))
    shims = "".join((ROOT / "bindings/swig" / name).read_text(encoding="utf-8") for name in ("shims.h", "api.i"))
    for name, body in re.findall(r"^static [^(]* (shim_\w+)\((.*?)^}", shims, re.M | re.S):
        called |= calls_in(body) if name in called else set()
    assert {f"tsr_{function.name}" for function in Api().table if function.bindings != "none"} - called == set()


def test_every_function_is_in_cpp():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "include/tensor").rglob("*.*"))
    assert {f"tsr_{function.name}" for function in Api().table} - calls_in(source) == set()
