"""Gets Pyodide and its NumPy once, checks them against their hashes, and keeps them in the cache."""

import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.searches.cache.folder import cache_folder, written_whole


class PinnedFile(NamedTuple):
    name: str
    checksum: str
    command: list[str]
    """It saves the file in the current folder."""
    needs: str
    """This names what must be installed for that command."""

    @property
    def path(self) -> Path:
        return runtime_folder() / self.name

    def matches(self, data: bytes) -> bool:
        return sha256(data).hexdigest() == self.checksum


PYODIDE = PinnedFile(
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    ["npm", "pack", "pyodide@314.0.8"],
    "npm, which comes with Node.js",
)
_FOR_PYODIDE = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--no-deps"]
NUMPY = PinnedFile(
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    [sys.executable, "-m", "pip", "download", *_FOR_PYODIDE, "numpy==2.6.0"],
    "pip",
)


def runtime_folder() -> Path:
    return cache_folder() / "runtime"


def is_fetched() -> bool:
    return PYODIDE.path.exists() and NUMPY.path.exists()


def keep(path: Path, data: bytes) -> None:
    """Write a file of the cache, so that nobody can find it half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as file:
        file.write(data)


def fetch(source: Path | None = None) -> None:
    """Fill the cache, from a folder that holds the two files, or else through npm and pip."""
    for file in (PYODIDE, NUMPY):
        if file.path.exists() and file.matches(file.path.read_bytes()):
            continue
        if source and not (source / file.name).is_file():
            raise InputError(f"{source} does not hold {file.name}.")
        data = (source / file.name).read_bytes() if source else _downloaded(file)
        if not file.matches(data):
            raise InputError(f"{file.name} is damaged: it does not have the hash that it should.")
        keep(file.path, data)


def _downloaded(file: PinnedFile) -> bytes:
    program, *arguments = file.command
    advice = f"Or put {PYODIDE.name} and {NUMPY.name} in a folder, and name it with --runtime."
    if not (found := shutil.which(program)):
        raise InputError(f"To fetch {file.name}, install {file.needs}. {advice}")
    with TemporaryDirectory() as folder:
        done = subprocess.run([found, *arguments], cwd=folder, capture_output=True, check=False)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            raise InputError(f"{said}\nFetching {file.name} needs a network and {file.needs}. {advice}")
        return Path(folder, file.name).read_bytes()
