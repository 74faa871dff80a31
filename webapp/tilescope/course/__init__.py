"""Provides what a course needs: exercises, grading, lab tables and experiments.

`grading` grades a whole class. It gives each file to `file_grading`, which has the checker judge it, and has
`scoring` turn the findings into a number.
"""
