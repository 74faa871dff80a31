"""Long work is a generator that reports between short slices, so its caller can pause or drop it."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    activity: str
    done: int = 0
    unit: str = "steps"
    total: int | None = None
    bound: float | None = None
    nbytes: int = 0
    """The work will hold this much memory by the end of its next slice."""
    partial: Any = None
    """This is the result so far, if that can already be used."""

    def __str__(self) -> str:
        amount = f"{self.done / self.total:.0%}" if self.total else f"{self.done:,} {self.unit}"
        return f"{self.activity}: {amount}" + ("" if self.bound is None else f", bound {self.bound}")


Work = Generator[Progress, None, T]


def watching(work: Work[T], report: Callable[[Progress], Progress]) -> Work[T]:
    """Do the same work, with each report passed through a function."""
    while True:
        try:
            progress = next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        yield report(progress)


def reporting_as(outer: Progress, work: Work[T]) -> Work[T]:
    """Do one part of a larger work, and report only its memory."""
    return watching(work, lambda inner: outer._replace(nbytes=inner.nbytes))


def finish(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
