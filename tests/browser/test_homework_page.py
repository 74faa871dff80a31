"""A student works a homework on a phone, and a lecturer grades the file."""

import pytest
from playwright.sync_api import expect


@pytest.mark.on_site
def test_homework_goes_from_an_id_to_a_mark_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/homework?algorithm=bfs")
    page.get_by_label("Your student ID").fill("s4101")
    page.keyboard.press("Enter")
    frontier = page.get_by_role("group", name="The frontier")
    page.get_by_label("g of step 1").fill("0")
    frontier.locator("input").first.fill("1")
    page.keyboard.press("Enter")
    page.reload()
    expect(page.get_by_label("g of step 1")).to_have_value("0")
    frontier.get_by_role("button").first.click()
    expect(page.get_by_label("g of step 2")).to_have_value("1")
    frontier.get_by_role("button").last.click()
    page.get_by_role("button", name="Take back step 3").click()
    expect(page.get_by_role("heading", name="Step 3: which node")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Download the file").click()
    expect(page.get_by_label("The solution")).to_be_focused()
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the file").click()

    page.goto("/grade?algorithm=bfs")
    page.locator("[name=files]").set_input_files(download.value.path())
    page.get_by_role("button", name="Grade", exact=True).click()
    row = page.locator(".grades tbody tr")
    expect(row).to_contain_text("s4101")
    expect(row).to_contain_text("Right so far")
    expect(row.locator(".score")).to_be_visible()
