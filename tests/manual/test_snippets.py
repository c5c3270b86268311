"""Runs the C and C++ snippets, and checks that every other block is one that something else runs."""

import os
import re
import subprocess

import pytest

from pages import FENCED, PAGES, ROOT, page

LIBRARIES = ROOT / "build/release/lib"
WRITTEN = [source for source in PAGES if str(source) != "docs/reference.md"]
GUIDE = [source for source in PAGES if source.path.parent == ROOT / "docs/guide"]
FIRST_PROGRAM = page("docs/start/c.md").blocks("c")[0]  # tests/capi/first_program.sh runs it
SNIPPETS = [(source, code) for source in WRITTEN for code in source.blocks("c") if code != FIRST_PROGRAM]
CPP_PAGE = page("docs/start/cpp.md")

# The pages whose blocks `bindings/*/run test` takes. Text is output or a formula.
RUN_ELSEWHERE = {
    "csharp": ["docs/start/csharp.md"],
    "xml": ["docs/start/csharp.md"],
    "go": ["docs/start/go.md"],
    "java": ["README.md", "docs/start/java.md", "docs/start/spark.md", "docs/formats/stored-format.md"],
}
CHECKED_HERE = ["c", "cmake", "cpp", "sh", "text", "toml"]


def words(text):
    return " ".join(text.split())


def blocks(language, but=None):
    sources = [source for source in WRITTEN if source != but]
    return [pytest.param(code, id=str(source)) for source in sources for code in source.blocks(language)]


def build(folder, *arguments):
    flags = ["-Wall", "-Wextra", "-Werror", "-fsanitize=address", f"-I{ROOT}/include", f"-L{LIBRARIES}", "-ltensor"]
    subprocess.run([*arguments, *flags], cwd=folder, check=True)


def printed_by(folder, *arguments):
    # What main left on the stack would hide a leak.
    environment = {**os.environ, "LD_LIBRARY_PATH": str(LIBRARIES), "LSAN_OPTIONS": "use_stacks=0:use_registers=0"}
    return words(subprocess.check_output(["./a.out", *arguments], cwd=folder, env=environment, text=True))


@pytest.mark.parametrize("source", WRITTEN, ids=str)
def test_no_block_escapes_the_tests(source):
    for language, code in FENCED.findall(source.text):
        assert language in CHECKED_HERE or str(source) in RUN_ELSEWHERE.get(language, []), f"```{language}\n{code}"


@pytest.mark.parametrize("source", GUIDE, ids=str)
def test_a_topic_opens_with_an_example(source):
    opening = source.text.partition("\n## ")[0]
    assert "c" in [language for language, _ in FENCED.findall(opening)]


@pytest.mark.parametrize(("source", "code"), SNIPPETS, ids=[str(source) for source, _ in SNIPPETS])
def test_a_c_snippet_prints_what_it_says_and_leaks_nothing(source, code, tmp_path):
    helpers = FIRST_PROGRAM.partition("int main")[0]
    # What stands before a line of "/* In main: */" is outside it, as a callback must be.
    outside, _, body = code.rpartition("/* In main: */")
    (tmp_path / "main.c").write_text(f"#include <dlfcn.h>\n{helpers}{outside}int main(void) {{\n{body}}}\n")
    build(tmp_path, "cc", "-std=c99", "-Wno-unused-function", "main.c")
    promised = re.findall(r"/\* prints (.*?) \*/", code)
    assert promised, f"a snippet of {source} has no /* prints ... */"
    assert printed_by(tmp_path) == words(" ".join(promised))


def test_each_cpp_snippet_prints_what_it_says_and_leaks_nothing(tmp_path):
    first, *others = CPP_PAGE.blocks("cpp")
    includes, _, body = first.partition("int main() ")
    # One program serves all, since the time goes to compiling.
    cases = "".join(f"case {i}: {{\n{code}}} break;\n" for i, code in enumerate([body, *others]))
    main = f"int main(int, char** arguments) {{\nswitch (std::stoi(arguments[1])) {{\n{cases}}}\n}}\n"
    (tmp_path / "main.cpp").write_text(includes + main)
    build(tmp_path, "c++", "-std=c++20", "main.cpp")
    for i, code in enumerate([first, *others]):
        promised = re.findall(r"// prints (.*)", code)
        assert promised, f"this has no // prints ...:\n{code}"
        assert printed_by(tmp_path, str(i)) == words(" ".join(promised))


@pytest.mark.parametrize("code", blocks("cpp", but=CPP_PAGE))
def test_cpp_is_quoted_from_the_library(code):
    assert any(words(code) in words(path.read_text()) for path in ROOT.glob("src/**/*.*"))


@pytest.mark.parametrize("code", blocks("toml"))
def test_toml_is_quoted_from_the_description(code):
    assert any(words(code) in words(path.read_text()) for path in ROOT.glob("api/**/*.toml"))


@pytest.mark.parametrize("code", blocks("cmake"))
def test_cmake_commands_are_those_that_the_package_tests_run(code):
    tested = "".join(path.read_text() for path in ROOT.glob("tests/package/*/CMakeLists.txt"))
    for start in re.findall(r"^(?:\w+\((?:libtensor|FetchContent))|PRIVATE \S+(?=\))", code, re.M) or [code]:
        assert start in tested


# These install, build or time things, which takes too long to repeat here.
@pytest.mark.parametrize("code", blocks("sh"))
def test_shell_commands_parse(code):
    subprocess.run(["bash", "-n"], input=code, text=True, check=True)
