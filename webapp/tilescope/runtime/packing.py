"""Packs the files that static/js/site/python-worker.js starts Python from."""

import gzip
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterator, Mapping
from hashlib import sha256
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from tilescope.errors import InputError
from tilescope.host import HOME, PACKAGE
from tilescope.runtime.fetching import NUMPY, PYODIDE, keep, runtime_folder

_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_ARCHIVES = ("python_stdlib.zip", "packages.zip")
_LIBRARIES = ("flask", "beautifulsoup4", "cssselect2", "markdown-it-py", "openpyxl")
_LICENCE = r".*\.dist-info/.*LICEN[CS]E.*"
_SOURCES = re.compile(rf"[^.].*\.py|{_LICENCE}")
_MAGICS = re.compile(rf"IPython/(core/inputtransformer2|utils/tokenutil)\.py|{_LICENCE}")
"""These two modules read a notebook's magics. The rest of IPython is large, and not needed."""
_OF_NUMPY = re.compile(rf"numpy/(?!(.*/)?(tests|f2py)/).*\.(py|so)|{_LICENCE}")
_OWN = ((PACKAGE, "**/*.py"), (HOME, "templates/**/*.*"), (HOME, "static/**/*.*"), (HOME, "docs/*.md"))
_ONLY_FOR_PROGRAMS = re.compile(r"IPython/|numpy/(random|fft|polynomial|testing)/")
"""Only /watch downloads these."""
_ONLY_WHEN_INSTALLED = re.compile(r"(cli|library|runtime|searches/(compiled|patterns))/")


def runtime_files(precompile: bool = False) -> dict[str, bytes]:
    """Give each file by its name, compressed, since not every host would do that.

    They hold bytecode if that is in the cache, or if `precompile` is set and Node.js is there to make it.
    """
    sources = dict([*_libraries(), *_own_files()])
    extras = _zipped({name: sources.pop(name) for name in list(sources) if _ONLY_FOR_PROGRAMS.match(name)})
    packages = _zipped(sources)
    cached = runtime_folder() / f"compiled-{sha256(packages + extras).hexdigest()[:16]}.zip"
    if cached.exists():
        with ZipFile(cached) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    node = shutil.which("node") if precompile else None
    files = _with_pyodide(packages, extras, node)
    if node:
        for stale in runtime_folder().glob("compiled-*"):
            stale.unlink(missing_ok=True)
        keep(cached, _zipped(files))
    return files


def _with_pyodide(packages: bytes, extras: bytes, node: str | None) -> dict[str, bytes]:
    """Put our two archives among Pyodide's own files, and compress each."""
    with tarfile.open(PYODIDE.path) as download, TemporaryDirectory() as folder:
        download.extractall(folder, filter="data")
        pyodide = Path(folder, "package")
        (pyodide / "packages.zip").write_bytes(packages)
        (pyodide / "for-programs.zip").write_bytes(extras)
        if node:
            _precompile(node, pyodide)
        names = (*_PYODIDE_FILES, *_ARCHIVES, "for-programs.zip")
        return {f"{name}.gzip": gzip.compress((pyodide / name).read_bytes(), mtime=0) for name in names}


def _precompile(node: str, pyodide: Path) -> None:
    """Have Pyodide turn the archives in its folder into bytecode, which only that very Python can make."""
    for name in ("precompile.mjs", "precompile.py"):
        shutil.copy(PACKAGE / "site" / name, pyodide)
    done = subprocess.run([node, "precompile.mjs"], cwd=pyodide, capture_output=True, check=False)
    if done.returncode:
        last_lines = done.stderr.decode(errors="replace")[-1000:]
        raise InputError(f"{last_lines}\nNode.js could not run Pyodide. It must be version 20 or later.")
    for name in _ARCHIVES:
        (pyodide / f"compiled-{name}").replace(pyodide / name)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Make an uncompressed zip whose bytes depend on nothing but these files."""
    data = BytesIO()
    with ZipFile(data, "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name])
    return data.getvalue()


def _with_requirements(name: str) -> Iterator[str]:
    yield name
    for requirement in distribution(name).requires or ():
        if ";" not in requirement:  # It is needed everywhere, and not for some extra or some system.
            yield from _with_requirements(re.split(r"[^\w.-]", requirement)[0])


def _libraries() -> Iterator[tuple[str, bytes]]:
    """Yield Pyodide's NumPy, and the plain Python of the libraries that are installed here."""
    with ZipFile(NUMPY.path) as wheel:
        yield from ((name, wheel.read(name)) for name in wheel.namelist() if _OF_NUMPY.fullmatch(name))
    wanted = {name: _SOURCES for library in _LIBRARIES for name in _with_requirements(library)}
    for name, pattern in (wanted | {"ipython": _MAGICS}).items():
        for file in distribution(name).files or ():
            if pattern.fullmatch(str(file)):
                yield str(file), file.read_binary()


def _own_files() -> Iterator[tuple[str, bytes]]:
    """Yield the package as a wheel lays it out. The manual's pictures are left to the site's own files."""
    for root, pattern in _OWN:
        for path in root.glob(pattern):
            if not _ONLY_WHEN_INSTALLED.match(name := path.relative_to(root).as_posix()):
                yield f"tilescope/{name}", path.read_bytes()
