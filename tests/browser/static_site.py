"""The static site on a plain file server, and a way to run the tests of the served app against it."""

import os
import subprocess
import sys
from contextlib import contextmanager

from filelock import FileLock

from tests.servers import Server
from tilescope.searches.cache.folder import cache_folder

SUBFOLDER = "a course/search"
APP_FRAME = "iframe[name=app]"
PATIENCE = 120_000
"""A test waits so many milliseconds, since the site searches with no kernels."""
_FINDERS = ("locator", "frame_locator", "get_by_label", "get_by_role", "get_by_text", "get_by_title")


def write_site(*arguments):
    """Run the command. The tests' processes share its cache, so the first fills it while the others wait."""
    with FileLock(cache_folder() / "site.lock"):
        command = [sys.executable, "-m", "tilescope", "site", *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True)


@contextmanager
def served_site(folder):
    """Write the site into a subfolder, and give its server with the site's address as `url`."""
    write_site("--output", folder / SUBFOLDER)
    command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, "{port}"]
    with Server(command, env=os.environ, stderr=subprocess.DEVNULL) as server:
        server.url += f"/{SUBFOLDER.replace(' ', '%20')}/"
        yield server


def look_into_frame(page, site):
    """Make a page's methods speak of the app in the shell's frame, as they do of a served page."""
    goto, reload, wait_for_function = page.goto, page.reload, page.wait_for_function
    app = page.frame_locator(APP_FRAME)

    def wait_for_app():
        loaded = "frames.app?.document.readyState === 'complete' && frames.app.document.title"
        wait_for_function(f"() => {loaded} && !frames.app.isOld")

    def go_to_address(address):
        link = address if address.startswith(site) else f"{site}index.html#{address}"
        if page.url.startswith(site) and page.url != link:
            page.main_frame.evaluate("frames.app.isOld = true")  # Only the hash changes, so Python lives on.
        goto(link)
        wait_for_app()

    def in_frame(name):
        return lambda *arguments, **options: getattr(page.frame("app"), name)(*arguments, **options)

    page.set_default_timeout(PATIENCE)
    page.on("popup", lambda popup: look_into_frame(popup, site))
    page.goto = go_to_address
    page.reload = lambda: (reload(), wait_for_app())
    page.go_back = lambda: page.main_frame.evaluate("history.back()")
    for name in _FINDERS:
        setattr(page, name, getattr(app, name))
    for name in ("evaluate", "wait_for_function", "content"):
        setattr(page, name, in_frame(name))
