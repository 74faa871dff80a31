"""What runs inside the watched program's process. It needs only the standard library of Python 3.10."""
