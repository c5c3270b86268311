import re

import pytest

import reference
from pages import HEADER, page

COMMENT = "/** Frees an error. */\n"


def test_the_reference_is_current():
    is_current = page("docs/reference.md").text == reference.render(HEADER)
    assert is_current, "run python3 docs/reference.py"


def test_every_function_in_the_table_has_a_heading_a_prototype_and_a_comment():
    entries = re.findall(r"\(\*(\w+)\)", HEADER.partition("typedef struct tsr_api")[2])
    described = re.findall(r"### tsr_(\w+)\n\n```c\n[^`]* tsr_\1\([^`]*```\n\n[^#\s]", reference.render(HEADER))
    assert sorted(described) == sorted([*entries, "get_api"])


@pytest.mark.parametrize("old", [COMMENT, "\n" + COMMENT])
def test_a_function_without_a_comment_is_refused(old):
    with pytest.raises(ValueError, match="tsr_error_release needs"):
        reference.render(HEADER.replace(old, ""))


def test_comments_keep_their_meaning_in_markdown():
    marked = reference.markdown("tsr_a of `b*c` is 2*x*y <tsr_b>", {"tsr_a"})
    assert marked == r"[`tsr_a`](#tsr_a) of `b*c` is 2\*x\*y \<`tsr_b`>"
