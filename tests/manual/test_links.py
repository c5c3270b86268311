import re
from collections import Counter

import pytest

from pages import PAGES, ROOT, Page, page


def links(source):
    """Each link within the project, as a path and an anchor."""
    for target in re.findall(r"\]\(([^)]*)\)", re.sub(r"`[^`]*`", "", source.prose)):
        if not re.match(r"https?://", target):
            path, _, anchor = target.partition("#")
            yield (source.path.parent / path).resolve() if path else source.path, anchor


def anchors(target):
    """The names that GitHub gives to a page's headings."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", target.prose, re.M):
        name = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


@pytest.mark.parametrize("source", PAGES, ids=str)
def test_links_and_their_anchors_resolve(source):
    for path, anchor in links(source):
        assert path.exists()
        assert path.is_relative_to(ROOT)
        assert not anchor or anchor in anchors(Page(path)), f"{path.name} has no #{anchor}"


def test_every_page_and_picture_can_be_reached_from_the_readme():
    reached = [page("README.md").path]
    for path in reached:
        if path.suffix == ".md":
            reached += {target for target, _ in links(Page(path))} - set(reached)
    assert {path for path in ROOT.glob("docs/**/*") if path.suffix in (".md", ".svg")} - set(reached) == set()


@pytest.mark.parametrize("source", PAGES, ids=str)
def test_the_files_that_commands_and_prose_name_exist(source):
    named = re.findall(
        r"(?<![\w/.$-])(?:\.ci|bench|bindings|cmake|docs|examples|scripts|src|tests)/[\w./-]*\w", source.text
    )
    patterns = [re.sub(r"(?<=/)[A-Z]+(?=/|$)", "*", path) for path in named]  # capitals stand for any name
    assert [pattern for pattern in patterns if not any(ROOT.glob(pattern))] == []


def test_the_architecture_maps_every_folder_of_the_source():
    folders = {path.name for path in (ROOT / "src").iterdir() if path.is_dir()}
    assert folders - set(re.findall(r"^\| `(\w+)` \|", page("docs/architecture.md").text, re.M)) == set()
