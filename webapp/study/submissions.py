"""The files that a class hands in, loose or in zips."""

import zlib
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from webapp import limits

CLASS_FILES = limits.Limit("class", 1_000, "files")
CLASS_BYTES = limits.Limit("unpacked class", 30_000_000, "bytes")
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


class _Tally:
    def __init__(self) -> None:
        self._files = self._bytes = 0

    def add(self, sizes: list[int]) -> None:
        self._files, self._bytes = self._files + len(sizes), self._bytes + sum(sizes)
        CLASS_FILES.check_size(self._files, "files")
        CLASS_BYTES.check_size(self._bytes, "files")


def unpack(files: Iterable[Submission]) -> Iterator[Submission]:
    """A zip's sizes are held against the limits before any of it is unpacked."""
    tally = _Tally()
    for file in files:
        if file.fault or not _is_zip(file.name):
            tally.add([len(file.data)])
            yield file
            continue
        try:
            archive = ZipFile(BytesIO(file.data))
        except _DAMAGE:
            yield Submission(file.name, fault="This is not a zip that can be opened.")
            continue
        members = [
            m for m in archive.infolist() if not m.filename.endswith("/") and not is_clutter(m.filename)
        ]
        tally.add([member.file_size for member in members])
        if not members:
            yield Submission(file.name, fault="This zip holds no files.")
        for member in sorted(members, key=lambda member: member.filename):
            yield _extracted(archive, member)
