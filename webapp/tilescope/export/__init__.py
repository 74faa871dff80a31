"""Writes steps, lists and tables as files of text."""
