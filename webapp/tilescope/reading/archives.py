"""Reads the members of a zip in bounded memory. A workbook and a Word document are zips too."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from tilescope import limits
from tilescope.errors import InputError

ZIP_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_ENCRYPTED = 1


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    """Unpack one file of a zip. Its stated size may be a lie, so unpacking stops just past that size."""
    if member.flag_bits & _ENCRYPTED:
        raise InputError("This file has a password.")
    limits.ZIPPED_FILE.check_size(member.file_size)
    # Only these two can be unpacked a bounded amount at a time.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("This file is packed in an unusual way. Save or zip it again.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except ZIP_DAMAGE as error:
        raise InputError("This file is damaged, and cannot be unpacked.") from error


def stored_copy(archive: ZipFile) -> BytesIO:
    """Copy the zip with its members unpacked, for a library that would trust their stated sizes."""
    members = {member.filename: member for member in archive.infolist()}
    limits.UNPACKED_WORKBOOK.check_size(sum(member.file_size for member in members.values()))
    copy = BytesIO()
    with ZipFile(copy, "w") as stored:
        for name, member in members.items():
            stored.writestr(name, read_member(archive, member))
    return copy
