"""Writes every file that follows from the description. scripts/generate runs it."""

import sys
from pathlib import Path

import header
import manual
import swig
from cpp import Cpp
from csharp import CSharp
from description import NOTICE, ROOT, Api, DescriptionError
from golang import Go
from java import Java


def generated(api: Api) -> dict[str, str]:
    languages = [Cpp(api), Java(api), CSharp(api), Go(api)]
    files = header.files(api) | swig.files(api) | manual.files(api, languages)
    for language in languages:
        files |= language.files()
    return files


def out_of_date(files: dict[str, str], root: Path) -> dict[Path, str | None]:
    """The text that each such file should have, or None for one that is left over."""
    wanted = {root / name: text for name, text in files.items()}
    folders = {path.parent for path in wanted}
    found = {path: path.read_bytes() for folder in folders for path in folder.glob("*.*") if path.is_file()}
    left_over = {path: None for path, data in found.items() if path not in wanted and NOTICE[1:].encode() in data[:99]}
    return {**left_over, **{path: text for path, text in wanted.items() if found.get(path) != text.encode()}}


def main() -> None:
    try:
        files = generated(Api())
    except DescriptionError as error:
        sys.exit(f"error: in api/, {error}")
    for path, text in out_of_date(files, ROOT).items():
        if text is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())


if __name__ == "__main__":
    main()
