"""A step in sentences and in lines of code."""
