"""Tells a step in sentences and in lines of code."""
