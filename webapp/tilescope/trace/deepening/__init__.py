"""Traces of a compiled IDA*, which are replayed from checkpoints."""
