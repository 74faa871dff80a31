import pytest
from playwright.sync_api import Keyboard, Locator, Mouse, Touchscreen, expect

from tests.browser.static_site import look_into_frame, served_site
from tests.servers import Server

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def base_url(pytestconfig, tmp_path_factory):
    is_site = pytestconfig.getoption("site")
    with served_site(tmp_path_factory.mktemp("site")) if is_site else Server() as server:
        yield server.url


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    permissions = ["clipboard-read", "clipboard-write"]
    return browser_context_args | {"viewport": {"width": 1366, "height": 768}, "permissions": permissions}


@pytest.fixture(scope="session")
def context(browser, browser_context_args):
    """All tests share one window, as opening one is slow. The app keeps no cookies and no local storage."""
    with browser.new_context(**browser_context_args) as shared:
        shared.new_page()  # This tab keeps the window open between tests.
        yield shared


@pytest.fixture
def page(context, pytestconfig, base_url):
    """Each test has a new tab, and leaves the window as it found it."""
    page = context.new_page()
    if pytestconfig.getoption("site"):
        look_into_frame(page, base_url)
    yield page
    for tab in context.pages[1:]:
        tab.close()
    context.set_offline(False)


@pytest.fixture
def intercept(page):
    """Gives a `page.route` that misses no request of a page that is already open.

    The first route makes Chromium intercept requests, but an open page hears of that a moment later, so
    on a busy machine its next request can slip past. This route matches nothing, and is there from the start.
    """
    page.route("**/no-such-address", lambda route: route.abort())
    return page.route


ACTIONS = {
    Keyboard: ["press", "type", "down"],
    Mouse: ["click", "dblclick", "down", "move", "wheel"],
    Touchscreen: ["tap"],
    Locator: ["click", "dblclick", "tap", "fill", "press", "focus", "hover", "select_option", "evaluate"],
}


@pytest.fixture(autouse=True)
def act_only_on_ready_pages(page, monkeypatch):
    """After a link, a page's text is there before its scripts are, and a key pressed meanwhile is lost."""

    def once_ready(action):
        def act(self, *arguments, **options):
            if isinstance(self, Locator):
                self.wait_for(state="attached")  # It may be on a page that has yet to come.
            for each in page.context.pages:
                for frame in (each.main_frame, each.frame("app") or each.main_frame):
                    frame.wait_for_load_state()
            return action(self, *arguments, **options)

        return act

    for owner, names in ACTIONS.items():
        for name in names:
            monkeypatch.setattr(owner, name, once_ready(getattr(owner, name)))


@pytest.fixture(autouse=True)
def clean_console(page):
    """No script fails, nothing breaks the content security policy, and nothing is fetched from elsewhere."""
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on(
        "console", lambda message: "Content Security Policy" in message.text and faults.append(message.text)
    )
    near = ("http://127.0.0.1:", "file:", "blob:")
    page.on("request", lambda request: request.url.startswith(near) or faults.append(request.url))
    yield
    assert faults == []
