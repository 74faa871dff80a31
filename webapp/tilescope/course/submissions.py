"""Unpacks the files that a class hands in, loose or in zips, as course sites and students pack them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from tilescope import limits
from tilescope.errors import InputError
from tilescope.reading.archives import ZIP_DAMAGE, read_member
from tilescope.reading.documents import text_of_html
from tilescope.reading.files import decode

# A file manager, Gradescope, Sakai or Brightspace adds these files by itself.
_CLUTTER = re.compile(
    r"(?:^|/)(?:__MACOSX/|__pycache__/|\.[^./]|(?:Thumbs\.db|desktop\.ini|metadata\.(?:yml|json)"
    r"|timestamp\.txt|comments\.txt|feedbackText\.html|grades\.csv|index\.html)$)"
)
_PROGRAM = re.compile(r"\.(?:py|ipynb|java|c|cc|cpp|h|cs|js|ts|go|rs|rb|pl)")
_GRADESCOPE_LIST = "submission_metadata.yml"
_GRADESCOPE_LINE = re.compile(r"^(?:(\S.*):|[ -]+:(?:name|sid|email): (.*))$", re.MULTILINE)
_BLACKBOARD_RECEIPT = re.compile(r"_attempt_[\d-]{19}\.txt$")
_BLACKBOARD_ANSWER = re.compile(r"^Submission Field:(.*?)^Comments:", re.MULTILINE | re.DOTALL)


class Submission(NamedTuple):
    name: str
    data: bytes = b""
    fault: str | None = None
    """This says why the file could not be opened, if it could not."""
    sender: str = ""
    """This says who handed the file in, if its course site tells."""

    def text(self) -> str:
        ending = PurePosixPath(self.name).suffix.lower()
        if self.fault:
            raise InputError(self.fault)
        if _PROGRAM.fullmatch(ending):
            raise InputError("This is a program, not what it prints. `tilescope test` grades programs.")
        return text_of_html(decode(self.data)) if ending in (".html", ".htm") else decode(self.data)


def _is_zip(file: Submission) -> bool:
    return file.name.lower().endswith(".zip") and not file.fault


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.search(name))


def _extracted(archive: ZipFile, member: ZipInfo, name: str) -> Submission:
    try:
        return Submission(name, read_member(archive, member))
    except InputError as error:
        return Submission(name, fault=str(error))


def _opened(data: bytes) -> ZipFile:
    try:  # macOS writes names in UTF-8 and does not say so.
        return ZipFile(BytesIO(data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(BytesIO(data))


def _members(file: Submission, prefix: str, is_inner: bool = False) -> Iterator[Submission]:
    """Yield the files of a zip, and of the zips in it, since a course site may pack one for each student."""
    try:
        archive = _opened(file.data)
    except ZIP_DAMAGE:
        yield Submission(file.name, fault="This is not a zip that can be opened.")
        return
    files = (one for one in archive.infolist() if not one.filename.endswith("/"))
    members = [one for one in files if not is_clutter(one.filename)]
    limits.CLASS_FILES.check_size(len(members), "files")
    if not members:
        yield Submission(file.name, fault="This zip holds no files.")
    for member in sorted(members, key=lambda member: member.filename):
        found = _extracted(archive, member, prefix + unicodedata.normalize("NFC", member.filename))
        if not _is_zip(found):
            yield found
        elif is_inner:
            yield Submission(found.name, fault="This zip lies too deep in others. Unpack it first.")
        else:
            yield from _members(found, f"{found.name}/", is_inner=True)


def unpack(files: Iterable[Submission]) -> list[Submission]:
    """List the pieces of work in these files, with each zip opened and all clutter left out."""
    given = list(files)
    is_alone = len(given) == 1
    found, unpacked_bytes = [], 0
    for file in given:
        for one in _members(file, "" if is_alone else f"{file.name}/") if _is_zip(file) else [file]:
            if _is_zip(file):
                unpacked_bytes += len(one.data)
            if is_alone or not is_clutter(PurePosixPath(one.name).name):
                found.append(one)
            limits.CLASS_FILES.check_size(len(found), "files")
            limits.CLASS_BYTES.check_size(unpacked_bytes, "files")
    found = [work for file in _with_senders(found) if (work := _without_receipt(file))]
    if not found:
        raise InputError("There is no file to check.", "files")
    return found


def _with_senders(files: list[Submission]) -> list[Submission]:
    """Give each file its sender from Gradescope's list, since Gradescope names submissions by number."""
    senders: dict[str, str] = defaultdict(str)
    for listing in (file for file in files if file.name.endswith(_GRADESCOPE_LIST)):
        key, text = "", listing.data.decode(errors="replace").replace("\r", "")
        for heading, detail in _GRADESCOPE_LINE.findall(text):
            key = heading.strip("'\"") or key
            senders[key] += f" {detail}"
    work = (file for file in files if not file.name.endswith(_GRADESCOPE_LIST))
    return [
        file._replace(sender="".join(senders.get(part, "") for part in file.name.split("/"))) for file in work
    ]


def _without_receipt(file: Submission) -> Submission | None:
    """Replace a Blackboard receipt by the answer that was typed into it, or by None if it has none."""
    if not _BLACKBOARD_RECEIPT.search(file.name):
        return file
    text = file.data.decode("utf-8-sig", errors="replace")
    typed = _BLACKBOARD_ANSWER.search(text)
    if not typed or not any(map(str.isdigit, typed[1])):
        return None
    return file._replace(data=text_of_html(typed[1]).encode(), sender=text.partition("\n")[0])
