"""Offers `Grade` under the name by which the grading page imports it."""

from tilescope.course.file_grading import Grade

__all__ = ["Grade"]
