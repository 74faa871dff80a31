"""Reads the Python source of a program. A notebook becomes its code cells, one after another."""

import ast
import json
import linecache
import re
from functools import lru_cache
from pathlib import Path

from tilescope.errors import InputError

_MAGIC = re.compile(r"^([ \t]*).*get_ipython\(\)\.(\w+)(\(.*\))$", re.MULTILINE)
_RUNS_ITS_CODE = ("time", "timeit", "capture")
_DISPLAY = "display = lambda *shown: [print(one) for one in shown if one is not None]  # As in a notebook."


def source_of(file: str) -> str:
    """Read a file, or the cell of a running notebook. One that cannot be read has no lines."""
    if file.endswith(".ipynb"):
        return _script(Path(file).read_bytes(), file)
    linecache.checkcache(file)
    return "".join(linecache.getlines(file))


@lru_cache(maxsize=4)
def _script(notebook: bytes, file: str) -> str:
    # nbformat would do this, but it needs compiled packages that a browser lacks.
    try:
        cells = enumerate(json.loads(notebook)["cells"], 1)
        code = [(number, "".join(cell["source"])) for number, cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{file} is not a notebook that can be read. Save it again in Jupyter.") from None
    parts = [f"# Cell {number}\n{_showing_result(_as_python(text))}" for number, text in code]
    return "\n".join([_DISPLAY, *parts])


def _as_python(cell: str) -> str:
    """Keep the code that a magic such as `%time` runs, and pass over all other magics and shell commands."""
    from IPython.core.inputtransformer2 import TransformerManager

    def code_of(magic: re.Match[str]) -> str:
        indent, kind, arguments = magic.groups()
        if kind.endswith("magic") and (parts := ast.literal_eval(arguments))[0] in _RUNS_ITS_CODE:
            return str(indent + _as_python(parts[-1]).rstrip())
        return f"{indent}pass"

    return _MAGIC.sub(code_of, TransformerManager().transform_cell(cell))


def _showing_result(cell: str) -> str:
    """Display a cell's last expression, as a notebook does. It is often the answer."""
    try:
        last = ast.parse(cell).body[-1]
    except (SyntaxError, IndexError):
        return cell
    text = ast.get_source_segment(cell, last) or ""
    if not isinstance(last, ast.Expr) or text.startswith(("print(", "display(", '"', "'")):
        return cell
    before, _, after = cell.rpartition(text)
    return f"{before}display({text}){after}"
