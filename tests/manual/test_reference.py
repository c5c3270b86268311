import re

from description import Api
from manual import markdown
from pages import page


def test_every_function_has_a_heading_a_prototype_and_a_comment():
    described = re.findall(r"### tsr_(\w+)\n\n```c\n[^`]* tsr_\1\([^`]*```\n\n[^#\s]", page("docs/reference.md").text)
    assert sorted(described) == sorted([*Api().functions, "get_api"])


def test_comments_keep_their_meaning_in_markdown():
    marked = markdown("tsr_a of `b*c` is 2*x*y <tsr_b>", {"tsr_a"})
    assert marked == r"[`tsr_a`](#tsr_a) of `b*c` is 2\*x\*y \<`tsr_b`>"
