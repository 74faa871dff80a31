"""Writes a site into a folder, and never over a file that somebody else wrote or changed."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from tilescope.errors import InputError

_RECEIPT = ".tilescope-files"
"""This file lists a checksum of each file that was written, so that the next run knows its own."""


def _checksum(data: bytes) -> str:
    return sha256(data).hexdigest()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all the files, or none of them if one would replace a stranger's."""
    receipt, checksums = folder / _RECEIPT, list(map(_checksum, files.values()))
    ours = {*checksums, *(receipt.read_text("ascii").split() if receipt.exists() else ())}
    for path in (folder / name for name in files):
        if path.exists() and _checksum(path.read_bytes()) not in ours:
            raise InputError(f"{path} would be overwritten. Move it away, or choose another folder.")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    receipt.write_text("\n".join(checksums), "ascii")
