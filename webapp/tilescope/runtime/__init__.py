"""Provides the files from which a browser starts Python: Pyodide, NumPy, and Tilescope with its libraries."""
