"""Plugs our kernel files into numba. This uses its private names, so pyproject.toml bounds its version."""

import inspect
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import xxhash
from numba.core import compiler, serialize

from tilescope.searches.cache import kernel_files


class KernelCache:
    """This keeps a file for each signature of a kernel. It has no index for two processes to spoil."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.cache_path = kernel_files.kernel_folder(numba.__version__)

    def _path(self, signature: Any, context: Any) -> Path:
        source = Path(inspect.getfile(self._function)).read_bytes()
        processor = context.codegen().magic_tuple()
        digest = xxhash.xxh3_64_hexdigest(source + f"{list(map(str, signature))} {processor}".encode())
        return self.cache_path / f"{self._function.__name__}-{digest}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = kernel_files.read_checked(self._path(signature, context))
        if content is None:
            for listener in kernel_files.before_compiling:
                listener()
            return None
        if b"NRT_" in content:  # Starting numba's runtime takes 0.1 s, and kernels seldom link to it.
            context.refresh()
        return compiler.CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Their addresses hold in this process only.
            path = self._path(signature, compiled.target_context)
            kernel_files.write_checked(path, serialize.dumps(compiled._reduce()))
