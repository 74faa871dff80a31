"""Turns the bytes of a file into text. A workbook becomes its cells, with tabs between them."""

import logging
import re
from io import BytesIO

from tilescope import limits
from tilescope.errors import InputError

_ZIP, _OLD_OFFICE, _PDF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-"
_WORD_TEXT = re.compile(r"word/document\d*\.xml")
_ADVICE = "Save it as .xlsx, .docx, CSV or plain text."

# Beautiful Soup would warn of undecodable characters on standard error, even for an empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes) -> str:
    """Give the text of a file: a workbook, a Word document, or text in Unicode or Windows-1252."""
    from bs4.dammit import UnicodeDammit  # A command that reads no file need not wait for this import.

    if data.startswith(_ZIP):
        return _office_text(data)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"This is an .xls or .doc file, or one with a password. {_ADVICE}")
    if data.startswith(_PDF):
        raise InputError("This is a PDF file. Copy the boards out of it as text.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    # Java prints an unset character as NUL. In UTF-16 with no mark, and in binary files, it abounds.
    if "\0\0" in text or 4 * text.count("\0") > len(text):
        raise InputError(f"This file is not text in UTF-8, or in UTF-16 with a byte-order mark. {_ADVICE}")
    return text.replace("\0", " ")


def _office_text(data: bytes) -> str:
    """Extract the text of a Word document or a workbook, in which an empty line parts the sheets."""
    # These take longer to import than a whole command may.
    from zipfile import ZipFile

    from openpyxl import load_workbook

    from tilescope.reading.archives import read_member, stored_copy
    from tilescope.reading.documents import text_of_html

    lines, cells = [], 0
    try:
        with ZipFile(BytesIO(data)) as archive:
            if document := next(filter(_WORD_TEXT.fullmatch, archive.namelist()), None):
                return text_of_html(read_member(archive, archive.getinfo(document)).decode())
            workbook = load_workbook(stored_copy(archive), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
            rows = []
            for row in sheet.iter_rows(values_only=True):
                cells += len(row) or 1
                limits.WORKBOOK_CELLS.check_size(cells)
                rows.append([_cell_text(value) for value in row])
            width = max(map(len, rows), default=0)
            limits.WORKBOOK_CELLS.check_size(width * len(rows))
            lines += ["\t".join(row + [""] * (width - len(row))) for row in [*rows, []]]
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in many ways, in zlib, XML or openpyxl.
        raise InputError(
            f"This file is packed, but is no workbook or Word document that can be read. {_ADVICE}"
        ) from error
    return "\n".join(lines[:-1])


def on_one_line(cell: str) -> str:
    """Join the lines of a table's cell with slashes, so that a board typed in one cell keeps its rows."""
    return " / ".join(cell.strip().splitlines())


def _cell_text(value: object) -> str:
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    text = "" if value is None else on_one_line(str(value))
    if isinstance(value, int) and sorted(text) == list("12345678"):
        return f"0{text}"  # As a number, a board loses the blank in front.
    return text
