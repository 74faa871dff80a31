"""Describes a kind of file that can be exported."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from tilescope.limits import EXPORT, Limit

Writer = TypeVar("Writer")


@dataclass(frozen=True)
class FileFormat(Generic[Writer]):
    label: str
    suffix: str
    media_type: str
    write: Writer
    limit: Limit = EXPORT
    """This limits the steps that one file may hold."""
