"""Provides what a course needs: exercises, grading, lab tables and experiments."""
