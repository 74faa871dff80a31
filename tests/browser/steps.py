"""What browser tests do again and again."""

import re

from playwright.sync_api import expect


def expect_step(page, step):
    """The frame, the counter and the address all stand at this step."""
    expect(page.locator("#state data")).to_have_attribute("value", str(step))
    expect(page.locator("#step")).to_have_value(str(step))
    expect(page).to_have_url(re.compile(rf"[?&#]step={step}(&|$)"))


def settle(page):
    """Waits until the search has ended and the pictures are drawn and at rest."""
    page.wait_for_function("() => !document.querySelector('#state [data-pending]')")
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.wait_for_function("() => !document.querySelector('[data-busy]')")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def grid(page, side):
    return "".join(
        page.locator(f"[name={side}_cell]").evaluate_all("cells => cells.map(c => c.value || '0')")
    )


def paste(page, locator, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    locator.focus()
    page.keyboard.press("ControlOrMeta+v")


def clipboard(page):
    expect(page.locator("#notice")).to_have_text("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


def download(page, address):
    while (reply := page.request.get(address)).status == 202:
        pass
    return reply.body()


def touch(page, *paths):
    """Drag a finger along each path of (x, y) points, with real touch events."""
    tools = page.context.new_cdp_session(page)
    for index, points in enumerate(zip(*paths, strict=True)):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        kind = "touchMove" if index else "touchStart"
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)
