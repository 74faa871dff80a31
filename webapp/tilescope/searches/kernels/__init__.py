"""Holds all the compiled code. Editing any file here recompiles all of it: see jit.py."""
