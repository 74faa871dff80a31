"""Runs inside Pyodide, and turns what the app imports into bytecode, so that no visitor waits for that.

Other modules stay as source, which is the smaller download.
"""

import py_compile
import site
import sys
from pathlib import Path
from zipfile import ZipFile, ZipInfo

_PACKAGES = Path(site.getsitepackages()[0])
_HOMES = {"python_stdlib.zip": Path(sys.path[1]), "packages.zip": _PACKAGES}
"""The modules of each archive are imported from this path."""
_SHOWN_IN_THE_CODE_TAB = ("tilescope/searches/algorithms/", "tilescope/searches/problem/")


def _use_the_app() -> None:
    """Import what a first page needs, and leave each template's bytecode among the packages."""
    ZipFile("packages.zip").extractall(_PACKAGES)
    import tilescope.site.watcher  # noqa: F401
    from tilescope.site.requests import BrowserApp
    from tilescope.views.common.markup import templates

    app = BrowserApp(print)
    for page in ("search", "picture"):
        app.answer("GET", f"{page}?start=123456078", [], b"")
    for name in templates().list_templates(filter_func=lambda name: not name.startswith("guide/")):
        templates().get_template(name)


def _bytecode(source: bytes, place: Path) -> bytes:
    """Compile a module. A library's docstrings are left out, since they would double the download."""
    Path("source.py").write_bytes(source)
    optimize = 0 if "tilescope" in place.parts else 2
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("source.py", "source.pyc", str(place), True, optimize, unchecked)
    return Path("source.pyc").read_bytes()


def main() -> None:
    _use_the_app()
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    for archive, home in _HOMES.items():
        with ZipFile(archive) as sources, ZipFile(f"compiled-{archive}", "w") as compiled:
            for name in sources.namelist():
                is_imported = name.endswith(".py") and str(home / name) in imported
                if is_imported and not name.startswith(_SHOWN_IN_THE_CODE_TAB):
                    compiled.writestr(ZipInfo(f"{name}c"), _bytecode(sources.read(name), home / name))
                else:
                    compiled.writestr(ZipInfo(name), sources.read(name))
    with ZipFile("compiled-packages.zip", "a") as compiled:
        for template in sorted(_PACKAGES.glob("tilescope/*.cache")):
            compiled.writestr(ZipInfo(f"tilescope/{template.name}"), template.read_bytes())
