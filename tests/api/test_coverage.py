"""Each binding's linter refuses private code that nothing uses, so what is called is reachable from its API."""

import re

import pytest

from description import ROOT, Api

SOURCES = {"java": "java/src/main/**/*.java", "csharp": "csharp/src/**/*.cs", "go": "go/*.go"}


def calls_in(source):
    return set(re.findall(r"\b(?:tsr|shim)_\w+", re.sub(r"//.*|(?s:/\*.*?\*/)", "", source).lower()))


@pytest.mark.parametrize("language", SOURCES)
def test_every_function_is_in_every_binding(language):
    paths = [path for path in (ROOT / "bindings").glob(SOURCES[language]) if not path.stem.endswith("_test")]
    called = calls_in("".join(path.read_text(encoding="utf-8") for path in paths))
    shims = "".join((ROOT / "bindings/swig" / name).read_text(encoding="utf-8") for name in ("shims.h", "api.i"))
    for name, body in re.findall(r"^static [^(]* (shim_\w+)\((.*?)^}", shims, re.M | re.S):
        called |= calls_in(body) if name in called else set()
    assert {f"tsr_{function.name}" for function in Api().table if function.bindings != "none"} - called == set()
