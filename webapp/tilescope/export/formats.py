"""What is known of a kind of file."""

from typing import Generic, NamedTuple, TypeVar

from tilescope.limits import EXPORT, Limit

Writer = TypeVar("Writer")


class FileFormat(NamedTuple, Generic[Writer]):
    label: str
    suffix: str
    media_type: str
    write: Writer
    limit: Limit = EXPORT
    """On the steps that one file may hold."""
