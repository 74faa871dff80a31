import re

from playwright.sync_api import expect

from tests.browser.steps import clipboard, expect_step, press
from tests.support import POJ, model_of, puzzle_of


def test_a_student_checks_a_trace_then_a_solution(page):
    steps = model_of(puzzle_of(POJ), 25, order="ldru", ties="lifo").steps
    boards = "\n".join(" ".join(map(str, step.node.tiles)) for step in steps)
    page.goto(f"/search?start={POJ}")
    page.get_by_role("link", name="Check", exact=True).click()
    page.locator("#expansions").fill(boards + "\n1 2 3 4 5 6 7 7 0")
    press(page, "Check")
    expect(page.locator("#problem")).to_contain_text("Line 26: 7 appears twice")
    expect(page.locator("#expansions")).to_have_value(boards + "\n1 2 3 4 5 6 7 7 0")
    page.locator("#expansions").fill(boards)
    press(page, "Check")
    expect(page.locator(".outcome")).to_contain_text(re.compile("This is correct A.* ties to the newest"))
    page.reload()
    page.locator(".matches a").first.click()
    expect(page.locator("#current .card.current")).to_have_attribute(
        "data-inspect", "{},{},{}/{},{},{}/{},{},{}".format(*steps[-1].node.tiles)
    )
    page.go_back()
    page.get_by_role("link", name="A solution").click()
    page.locator("#moves").fill("drru")
    press(page, "Check")
    expect(page.locator(".outcome")).to_contain_text("Move 2 is illegal")


def test_a_lecturer_sets_an_exercise_and_a_student_predicts(page):
    page.goto("/")
    page.get_by_role("link", name="For teaching").click()
    page.get_by_role("link", name="Exercises").click()
    page.get_by_label("Optimal distance").fill("6")
    press(page, "Make the board")
    press(page, "Copy link")
    page.goto(clipboard(page))
    expect(page.locator("#summary")).to_have_text("The solution is hidden.")
    expect(page.locator(".on-path, #optimal-strip")).to_have_count(0)
    choices = page.locator("[data-pick]")
    values = [int(text.split("=")[1]) for text in choices.locator("small").all_inner_texts()]
    choices.nth(values.index(max(values))).click()
    expect(page.locator("#feedback")).to_contain_text(f"a node with f {min(values)} is waiting")
    choices.nth(values.index(min(values))).click()
    page.locator("#f1").fill("0")
    press(page, "Check")
    expect(page.locator("#guesses .problem")).to_contain_text("No:")
    press(page, "Show step 2")
    expect_step(page, 2)
    page.get_by_role("link", name="Show the answers").click()
    expect(page.locator("#summary")).to_contain_text("6 moves, optimal")
    expect_step(page, 2)


def test_a_lecturer_gathers_material(page):
    page.goto("/experiment")
    page.get_by_label("To depth").fill("22")
    press(page, "Run the experiment")
    with page.expect_download() as table:
        page.get_by_role("link", name="CSV").click()
    assert len(table.value.path().read_text().splitlines()) == 1 + 9 * 3
    page.get_by_role("link", name="Heuristic report").click()
    page.locator(".witness").first.click()
    expect(page.locator("#inspected")).to_contain_text(re.compile(r"h = 2\s*True distance = 1"))
    page.keyboard.press("End")
    expect_step(page, 2)
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as figure:
        page.get_by_role("link", name="Tree SVG").click()
    assert "Search tree at step 2" in figure.value.path().read_text()
    press(page, "Open and closed lists")
    expect(page.locator("tbody tr")).to_have_count(3)
