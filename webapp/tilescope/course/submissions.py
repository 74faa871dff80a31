"""The files that a class hands in, loose or in zips."""

import zlib
from collections.abc import Iterable
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from tilescope import limits
from tilescope.errors import InputError

_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_ENCRYPTED = 1


class Submission(NamedTuple):
    name: str
    data: bytes = b""
    fault: str | None = None
    """Why it could not be opened."""


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_clutter(name: str) -> bool:
    """What a file manager adds to a folder by itself."""
    path = PurePosixPath(name)
    return "__MACOSX" in path.parts or path.name in (".DS_Store", "Thumbs.db", "desktop.ini")


def _is_wanted(member: ZipInfo) -> bool:
    return not member.filename.endswith("/") and not is_clutter(member.filename)


def _extracted(archive: ZipFile, member: ZipInfo) -> Submission:
    name = member.filename
    if member.flag_bits & _ENCRYPTED:
        return Submission(name, fault="This file has a password.")
    if _is_zip(name):
        return Submission(name, fault="A zip inside a zip is not opened. Unpack it first.")
    # Only these two can be unpacked a bounded amount at a time.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return Submission(name, fault="This file is packed in an unusual way. Zip it again.")
    try:
        with archive.open(member) as file:
            return Submission(name, file.read(member.file_size + 1))
    except _DAMAGE:
        return Submission(name, fault="This file is damaged in the zip.")


def _check_limits(sizes: list[int]) -> None:
    limits.CLASS_FILES.check_size(len(sizes), "files")
    limits.CLASS_BYTES.check_size(sum(sizes), "files")


def unpack(files: Iterable[Submission]) -> list[Submission]:
    """A zip's sizes are held against the limits before any of it is unpacked."""
    found: list[Submission] = []
    for file in files:
        sizes = [0] * len(found)
        if file.fault or not _is_zip(file.name):
            _check_limits([*sizes, 0])
            found.append(file)
            continue
        try:
            archive = ZipFile(BytesIO(file.data))
        except _DAMAGE:
            found.append(Submission(file.name, fault="This is not a zip that can be opened."))
            continue
        members = sorted(filter(_is_wanted, archive.infolist()), key=lambda member: member.filename)
        _check_limits(sizes + [member.file_size for member in members])
        found += [_extracted(archive, member) for member in members]
        if not members:
            found.append(Submission(file.name, fault="This zip holds no files."))
    if not found:
        raise InputError("There is no file to check.", "files")
    return found
