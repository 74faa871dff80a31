import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Set before the product is imported, so that tests never touch the user's own cache.
os.environ.setdefault("TILESCOPE_CACHE", str(Path(__file__).parent.parent / ".pytest_cache" / "tilescope"))

_SHARED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=200, **_SHARED)
settings.register_profile("long", max_examples=int(os.environ.get("FUZZ_EXAMPLES", "10000")), **_SHARED)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--site", action="store_true", help="Run the browser tests against the static site.")


def pytest_collection_finish():
    # As a server does, or collections would look through every test and every node again and again.
    gc.freeze()
    gc.set_threshold(10_000, 10, 50)


@pytest.fixture(scope="session")
def client():
    from tilescope.views.app import create_app

    app = create_app()
    app.testing = True
    return app.test_client()


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    # The headless shell is the same engine without the browser's own interface, and opens a page sooner.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    own = {"executable_path": chromium} if chromium else {}
    return browser_type_launch_args | own | {"args": ["--disable-gpu"]}
