"""This code runs inside the watched program's process, so it needs only Python 3.10 and its library."""
