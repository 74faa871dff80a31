"""What stands between the browser and the app may answer in its place."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import grid, press
from tests.support import some


def answer_once(intercept, status):
    body = f"<html><body><h1>{status} from a proxy</h1></body></html>"
    intercept("**/", lambda route: route.fulfill(status=status, content_type="text/html", body=body), times=1)


@pytest.mark.parametrize(
    ("status", "said"), [(413, "more than the server accepts"), (200, "sign in"), (403, "403")]
)
def test_a_proxys_page_leaves_the_form_alone(page, intercept, status, said):
    page.goto("/")
    before = grid(page, "start")
    answer_once(intercept, status)
    press(page, "Shuffle")
    expect(page.locator("#notice")).to_contain_text(said)
    assert grid(page, "start") == before and "from a proxy" not in page.content()


@pytest.mark.parametrize("status", some([502, 503, 504], quick=[503]))
def test_a_request_that_a_proxy_could_not_pass_on_is_made_again(page, intercept, status):
    page.goto("/")
    start = grid(page, "start")
    answer_once(intercept, status)
    press(page, "Swap start and goal")
    expect(page.locator("#notice")).to_contain_text("Trying again")
    expect(page.locator("#notice")).to_be_empty()
    expect(page.locator("[name=goal_cell]").first).to_have_value(start[0])
    assert grid(page, "goal") == start


@pytest.mark.slow
def test_a_proxys_page_does_not_answer_the_main_button(page, intercept):
    page.goto("/?start=283164705&goal=spiral&run=bfs&run=dfs")
    answer_once(intercept, 413)
    press(page, "Compare")
    expect(page.locator("#notice")).to_contain_text("more than the server accepts")
    assert grid(page, "start") == "283164705"
    answer_once(intercept, 502)
    press(page, "Compare")
    page.wait_for_url(lambda url: "/compare?" in url and "run=dfs" in url)


@pytest.mark.slow
def test_a_file_that_is_too_large_is_not_sent_again(page):
    page.goto("/")
    upload = {"name": "boards.txt", "mimeType": "text/plain", "buffer": b"1 2 3\n" * 2_000_000}
    page.locator("[type=file]").first.set_input_files(upload)
    expect(page.locator("#notice")).to_contain_text("upload limit")
    press(page, "Shuffle")
    expect(page.locator("#notice")).to_be_empty()
