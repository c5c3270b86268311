import shutil

import pytest

from description import NOTICE, ROOT, Api, DescriptionError
from generate import generated, out_of_date

TODAY = generated(Api())
NEXT_SLOT = len(Api().table)

NEW_FUNCTION = f"""
[mode_flag]
kind = "flags"
LEAST_COMMON = [1, "Finds the rarest."]

[weighted_mode]
slot = {NEXT_SLOT}
signature = "(context, x: tensor, weights: operand?, axis = -1, flags: LEAST_COMMON) -> (modes, totals)"
doc = "The commonest elements of `x`, found as by tsr_unique. NULL weights count as 1."
example = "f32[n,m] ?f32[m] 1"
like = ["scipy.stats.mode"]
"""


@pytest.fixture
def edited(tmp_path):
    def generate(name, old, new):
        folder = shutil.copytree(ROOT / "api", tmp_path / "api")
        text = (folder / name).read_text(encoding="utf-8")
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1) if old else text + new, encoding="utf-8")
        return generated(Api(folder))

    return generate


def added_lines(files):
    return {
        line.strip()
        for path, text in files.items()
        for line in set(text.splitlines()) - set(TODAY.get(path, "").splitlines())
    }


def test_the_committed_files_are_current():
    assert out_of_date(TODAY, ROOT) == {}, "run scripts/generate"


def test_changed_missing_and_left_over_files_are_out_of_date(tmp_path):
    for name, text in {"same.h": NOTICE, "changed.h": NOTICE, "left.h": NOTICE, "written.h": "by hand"}.items():
        (tmp_path / name).write_text(text)
    stale = out_of_date({"same.h": NOTICE, "changed.h": "new", "missing.h": "new"}, tmp_path)
    assert {path.name: text for path, text in stale.items()} == {"changed.h": "new", "missing.h": "new", "left.h": None}


@pytest.mark.parametrize("path", TODAY)
def test_a_generated_file_says_so_at_its_top(path):
    assert NOTICE[1:] in "\n".join(TODAY[path].splitlines()[:2])


def test_one_entry_gives_a_function_to_every_language(edited):
    lines = added_lines(edited("families/sorting.toml", "", NEW_FUNCTION))
    assert lines >= {
        f"enum {{ TSR_API_VERSION = {NEXT_SLOT + 1} }}; /* the number of entries */",
        "tsr_weighted_mode,",
        '"weighted_mode f32[n,m] ?f32[m] 1 LEAST_COMMON",',
        "[[nodiscard]] inline WeightedMode weighted_mode(",
        "const Tensor& x, Operand weights = {}, Int32 axis = -1, ModeFlag flags = {},",
        "least_common = TSR_LEAST_COMMON,",
        "struct WeightedMode {",
        "public WeightedMode weightedMode(Operand weights, int axis, boolean leastCommon) {",
        "public WeightedMode weightedMode(double weights) {",
        "public record WeightedMode(Tensor modes, Tensor totals) implements AutoCloseable {",
        "public unsafe (Tensor Modes, Tensor Totals) WeightedMode(Operand? weights = null, int axis = -1, "
        "bool leastCommon = false)",
        "func (x *Tensor) WeightedMode(weights Operand, axis int, flags ...ModeFlag) (modes, totals *Tensor) {",
        "const LeastCommon ModeFlag = native.TSR_LEAST_COMMON",
        "// WeightedMode returns the commonest elements of x, found as by Unique. nil weights count as 1. It",
        "### tsr_weighted_mode",
    }


def test_a_function_may_have_no_flags_yet(edited):
    lines = added_lines(edited("families/sorting.toml", "", NEW_FUNCTION.replace("flags: LEAST_COMMON", "flags")))
    assert lines >= {
        '"weighted_mode f32[n,m] ?f32[m] 1 0",',
        "public WeightedMode weightedMode(Operand weights, int axis) {",
        "func (x *Tensor) WeightedMode(weights Operand, axis int) (modes, totals *Tensor) {",
    }


def test_one_row_gives_an_operation_to_every_language(edited):
    lines = added_lines(edited("families/elementwise.toml", "\nSQRT =", '\nCUBE_ROOT = [99, "x < 0 too."]\nSQRT ='))
    assert lines >= {
        "TSR_CUBE_ROOT = 99, /* x < 0 too. */",
        "inline void cube_root_into(const Tensor& x, const Tensor& result, ContextRef context = {}) {",
        "public Tensor cubeRootInto(Tensor result) {",
        "/** Returns x &lt; 0 too. */",
        "public Tensor CubeRoot() => CubeRoot(null);",
        '["CubeRoot"] = "cube_root",',
        "func (x *Tensor) CubeRootInto(result *Tensor) error {",
    }


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("families/sorting.toml", "", NEW_FUNCTION.replace(f"= {NEXT_SLOT}", "= 7"), f"{NEXT_SLOT} is the next free"),
        ("families/sorting.toml", "", NEW_FUNCTION.replace(f"= {NEXT_SLOT}", "= 9999"), f"{NEXT_SLOT} is the next"),
        ("families/sorting.toml", "", NEW_FUNCTION.replace("weighted_mode", "roll"), "another family has that name"),
        ("families/sorting.toml", "", NEW_FUNCTION.replace("operand?", "tenser"), r"\[weighted_mode\]: tenser is no"),
        ("families/sorting.toml", "", NEW_FUNCTION.replace("\ndoc =", "\ndocs ="), r"\[weighted_mode\].*'docs'"),
        ("families/sorting.toml", "", NEW_FUNCTION.replace("\nexample =", "\n#"), "needs an example"),
        ("families/sorting.toml", "", NEW_FUNCTION.replace("?f32[m] 1", "1"), "has 2 arguments, not 3"),
        ("families/sorting.toml", "", NEW_FUNCTION.replace("tsr_unique", "tsr_uniq"), "mentions tsr_uniq"),
        ("families/sorting.toml", "", NEW_FUNCTION.replace("(modes, totals)", "tenser"), "not a kind of result"),
        ("families/sorting.toml", "", NEW_FUNCTION.replace("operand?", "void*"), "does not say how weighted_mode"),
        ("families/elementwise.toml", "SQRT = [3", "SQRT = [2", "TSR_SQRT has the value of TSR_ABS"),
        ("bindings/go.toml", "unsqueeze =", "unsqueese =", "unsqueese, which is in no family"),
        ("bindings/java.toml", "{}(value, dtype, shape)", "{}(valve)", "'valve' is no argument of tsr_full"),
        ("bindings/java.toml", "{}(value, dtype, shape)", "{}(dtype, shape)", "tsr_full needs `value`"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_in_the_description_is_named(edited, name, old, new, complaint):
    with pytest.raises(DescriptionError, match=complaint):
        edited(name, old, new)
