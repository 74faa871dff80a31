"""The record of a search, and the recorder that writes it for a plain algorithm."""
