import pytest
from playwright.sync_api import expect

from tests.servers import Server

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def base_url():
    with Server() as server:
        yield server.url


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    permissions = ["clipboard-read", "clipboard-write"]
    return browser_context_args | {"viewport": {"width": 1366, "height": 768}, "permissions": permissions}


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
