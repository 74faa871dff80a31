import re

from playwright.sync_api import expect

from tests.browser.steps import expect_step, grid, paste, press


def test_type_a_puzzle_search_and_come_back(page):
    page.goto("/")
    page.get_by_label("Start row 1 column 1").click()
    page.keyboard.type("2 3 4 1 5 x 768")
    press(page, "Spiral")
    expect(page.get_by_label("Goal row 2 column 1")).to_have_value("8")
    press(page, "Blank last")
    expect(page.get_by_label("Goal row 2 column 1")).to_have_value("4")
    page.get_by_label("Algorithm").select_option("bfs")
    press(page, "Search")
    expect(page.locator("#summary")).to_contain_text("19 moves, optimal 31,872 expanded")
    for _ in range(3):
        press(page, "Step forward")
    expect_step(page, 4)
    page.go_back()
    expect(page.get_by_label("Algorithm")).to_have_value("bfs")
    assert (grid(page, "start").replace("x", "0"), grid(page, "goal")) == ("234150768", "123456780")


def test_tiles_swap_by_pointer_and_by_keyboard(page):
    page.goto("/?start=283164705")
    page.get_by_label("Start row 1 column 1").drag_to(page.get_by_label("Start row 3 column 3"))
    assert grid(page, "start") == "583164702"
    page.get_by_label("Start row 3 column 2").focus()
    page.keyboard.press("Shift+ArrowUp")
    assert grid(page, "start") == "583104762"
    press(page, "Swap start and goal")
    expect(page.get_by_label("Goal row 1 column 1")).to_have_value("5")


def test_a_mistake_is_named_and_what_was_typed_stays(page):
    page.goto("/?start=283164705")
    page.get_by_label("Start row 1 column 2").fill("7")
    press(page, "Search")
    expect(page.get_by_role("group", name="Start")).to_contain_text("7 appears twice; 8 is missing")
    assert grid(page, "start") == "273164705"
    paste(page, page.get_by_label("Start row 1 column 1"), "1 2 3\n4 5\n6 7 8")
    expect(page.locator("#problem")).to_contain_text("Line 2 has 2 cells")
    expect(page.locator("textarea[name=start]")).to_have_value("1 2 3\n4 5\n6 7 8")


def test_pasting_resizing_and_shuffling(page):
    page.goto("/")
    paste(page, page.get_by_label("Start row 1 column 1"), "start\n4 5 x\n1 2 3\ngoal\n1 2 3\n4 5 x")
    expect(page.get_by_text("Read a 2×3 start and goal.")).to_be_visible()
    assert (grid(page, "start"), grid(page, "goal")) == ("450123", "123450")
    page.get_by_label("Rows", exact=True).select_option("10")
    expect(page.locator("[name=start_cell]")).to_have_count(30)
    page.get_by_label("Columns", exact=True).select_option("10")
    page.get_by_label("Moves to shuffle by").wait_for()
    expect(page.locator("[name=start_cell]")).to_have_count(100)
    page.get_by_label("Moves to shuffle by").fill("3")
    with page.expect_response("**/"):
        press(page, "Shuffle")
    page.wait_for_timeout(200)
    press(page, "Search")
    expect(page.locator("#summary")).to_contain_text("3 moves, optimal")


def test_an_impossible_board_offers_ways_on(page):
    page.goto("/search?start=1,3,4/8,0,2/7,6,5")
    expect(page.get_by_role("heading", level=1)).to_have_text("Impossible")
    expect(page.get_by_text("9 inversions")).to_be_visible()
    page.get_by_role("link", name="spiral goal").click()
    expect(page.locator("#summary")).to_contain_text("4 moves, optimal")
    page.go_back()
    page.get_by_role("link", name="Swap tiles").click()
    expect(page.locator("#summary")).to_contain_text("optimal")


def test_a_contest_programmer_finds_out_why_the_answer_is_wrong(page):
    page.goto("/")
    page.get_by_text("Paste or upload boards").click()
    page.locator("textarea[name=start]").fill("1 5 2 4 x 8 7 6 3")
    page.get_by_label("Answer as a judge would").select_option("poj1077")
    press(page, "Read")
    expect(page.locator("#judge-output")).to_have_text(re.compile(r"^[udlr]{8}\s*$"))
    page.get_by_text("Heuristic, conventions and known methods").click()
    page.get_by_role("button", name="POJ 1077 A*").click()
    expect(page.locator("[name=heuristic]")).to_have_value("index-distance")
    press(page, "Search")
    expect(page.locator("#summary")).to_contain_text("12 moves; the shortest is 8")
    expect(page.locator("#found-strip .card")).to_have_count(13)
    expect(page.locator("#optimal-strip .card")).to_have_count(9)
    press(page, "Lookup")
    expect(page.locator(".lookup")).to_have_count(4)
