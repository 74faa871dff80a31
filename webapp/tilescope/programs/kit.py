"""Writes a programming assignment: a starter file, a file of parts, and an autograder for Gradescope."""

import secrets
from importlib.metadata import requires
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tilescope.programs.assignments import read_parts

_FILES = Path(__file__).with_name("kit_files")
_PACKAGE = Path(__file__).parents[1]
_EXECUTABLE_FILE = 0o100755 << 16
_UNIX = 3
"""With these two in its entry, a script in a zip can be run once it is unpacked."""


def write_kit(folder: Path) -> None:
    """Write the three files. A starter or a file of parts that is there already is kept, and packed."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("homework.py", "assignment.toml"):
        if not (folder / name).exists():
            text = _text_of(name).replace("seed = 1 ", f"seed = {secrets.randbelow(10**6)} ")
            (folder / name).write_text(text, "utf-8")
    read_parts(folder / "assignment.toml")  # The teacher should meet a mistake in it before a student does.
    with ZipFile(folder / "autograder.zip", "w", ZIP_DEFLATED) as archive:
        for name in ("setup.sh", "run_autograder"):
            script = ZipInfo(name)
            script.create_system, script.external_attr = _UNIX, _EXECUTABLE_FILE
            archive.writestr(script, _text_of(name))
        archive.writestr("assignment.toml", (folder / "assignment.toml").read_bytes())
        needed = [line for line in requires("tilescope") or () if "extra ==" not in line]
        archive.writestr("requirements.txt", "\n".join(needed))
        for file in sorted(_PACKAGE.rglob("*.py")):
            archive.writestr(file.relative_to(_PACKAGE.parent).as_posix(), file.read_bytes())


def _text_of(name: str) -> str:
    return (_FILES / name).read_text("utf-8")
