"""Where Tilescope finds itself. Installed, it has numba, Pillow and threads. In a browser it has none."""

from importlib.util import find_spec
from pathlib import Path

from tilescope.errors import InputError

IS_INSTALLED = find_spec("numba") is not None
PACKAGE = Path(__file__).parent
HOME = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1]
"""This folder has the templates, static files and manual. It is a wheel's package, or a checkout's top."""


def require_install(feature: str, field: str | None = None) -> None:
    """Refuse this feature where Tilescope runs in a browser."""
    if not IS_INSTALLED:
        raise InputError(
            f"{feature} needs compiled code, which a browser cannot run, so install Tilescope for it, "
            "as the manual's page “With no server and no install” tells.",
            field,
        )
