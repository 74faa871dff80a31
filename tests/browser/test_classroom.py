import csv
import re
from random import Random
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.browser.steps import clipboard, expect_step, paste, press
from tests.checker.students.programs import PROGRAMS, Job
from tests.support import HARDEST, POJ, puzzle_of, trace_of


def output_of(program, fault=None, most=1000):
    start, goal = (tuple(board.tiles) for board in puzzle_of(POJ))
    return Job(start, goal, 3, "ldru", Random(1), fault, most).run(PROGRAMS[program])


@pytest.mark.on_site
def test_a_student_checks_a_trace_then_a_solution(page):
    boards = output_of("heap_of_tuples", most=25)
    page.goto(f"/check?mode=trace&start={POJ}")
    page.locator("#expansions").fill(boards + "\n1 2 3 4 5 6 7 7 0")
    press(page, "Check")
    expect(page.locator("#problem")).to_contain_text("Line 26: 7 appears twice")
    expect(page.locator("#expansions")).to_have_value(boards + "\n1 2 3 4 5 6 7 7 0")
    page.locator("#expansions").fill(boards)
    press(page, "Check")
    expect(page.locator(".outcome")).to_contain_text(re.compile("Right so far.* ties to the smallest board"))
    page.reload()
    page.locator(".matches a").click()
    expect_step(page, 25)
    page.go_back()
    page.locator("#expansions").fill("drru")
    press(page, "Check")
    expect(page.locator(".outcome")).to_contain_text("Move 2 is illegal")


def test_a_student_steps_through_a_trace_too_long_for_an_address(page):
    lines = output_of("open_set_and_scores", most=200).splitlines()
    page.goto(f"/check?mode=trace&start={POJ}")
    paste(page, page.locator("#expansions"), "\n".join([*lines[:150], lines[149], *lines[150:]]))
    press(page, "Check")
    expect(page.locator(".outcome")).to_contain_text("Step 151 is a mistake")
    expect(page).to_have_url(re.compile("/check$"))
    with page.expect_popup() as opened:
        press(page, "Step through your trace")
    replay = opened.value
    expect(replay.locator("#step")).to_have_value("151")
    expect(replay.locator(".why").first).to_contain_text(
        "The mistake: your board was already expanded at step 150"
    )
    replay.keyboard.press("ArrowLeft")
    expect(replay.locator(".why").last).to_contain_text("A correct search can take this board")
    replay.reload()
    expect(replay.locator("#step")).to_have_value("151")


@pytest.mark.slow
def test_a_long_replay_arrives_by_itself(page):
    page.goto(f"/check?start={HARDEST}&algorithm=bfs")
    boards = [str(row[1]) for row in trace_of(HARDEST, run="bfs").records(1, 4999)]
    paste(page, page.locator("#expansions"), "\n".join([*boards, boards[1]]))
    press(page, "Check")
    with page.expect_popup() as opened:
        press(page, "Step through your trace")
    expect(opened.value.locator("#step")).to_have_value("5000", timeout=60_000)


@pytest.mark.on_site
def test_an_assistant_grades_a_class(page):
    texts = {f"right {number}.txt": output_of("game_tree") + "\n" * number for number in range(20)}
    texts |= {"zoë.txt": output_of("heap_of_tuples", "g left out"), "empty.txt": ""}
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()
    ]
    page.goto("/grade")
    page.get_by_label("Start").fill(POJ)
    page.locator("[name=files]").set_input_files(files)
    press(page, "Grade")
    expect(page.locator("#results h2")).to_have_text("22 files: 20 right, 1 wrong and 1 unreadable.")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["file"] for row in rows] == sorted(texts, key=lambda name: name != "empty.txt")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="zoë.txt").click()
    expect(opened.value.locator("#result")).to_contain_text("g is missing")


def test_a_lab_table_shows_every_column(page):
    page.goto("/lab")
    for method in ("BFS", "DFS", "IDA* · Manhattan", "A* · Linear conflict", "Greedy · Manhattan"):
        page.get_by_label(method, exact=True).check()
    press(page, "Make the table")
    expect(page.locator("figcaption")).to_have_count(3)
    expect(page.locator(".lab tbody tr")).to_have_count(5 * 8)
    assert page.locator("#results .scroll").evaluate("box => box.scrollWidth <= box.clientWidth")


@pytest.mark.on_site
def test_each_worksheet_prints_on_two_sides_of_its_own(page):
    page.goto("/exercise?seed=1")
    page.get_by_label("To seed").fill("3")
    press(page, "Worksheets")
    expect(page.locator(".worksheet")).to_have_count(3)
    margins = dict.fromkeys(("top", "right", "bottom", "left"), "1cm")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper, margin=margins))) == 6


@pytest.mark.on_site
def test_a_lecturer_sets_an_exercise_and_a_student_predicts(page):
    page.goto("/")
    page.get_by_role("link", name="For teaching").click()
    page.get_by_role("link", name="Exercises").click()
    page.get_by_label("Optimal distance").fill("7")
    press(page, "Make the exercise")
    page.get_by_role("link", name="Work it out step by step").click()
    page.get_by_text("Share", exact=True).click()
    press(page, "Copy link")
    link = clipboard(page)
    page.goto("/")
    page.goto(link)
    expect(page.locator("#summary")).to_have_text("The solution is hidden.")
    expect(page.locator(".on-path, #optimal-strip")).to_have_count(0)
    best, *_, worst = trace_of(parse_qs(page.url.partition("?")[2])["start"][0]).frame(1).frontier.items
    page.locator(f'[data-pick="{worst.board}"]').click()
    expect(page.locator("#feedback")).to_contain_text(f"but one with f {best.f} is waiting")
    page.locator(f'[data-pick="{best.board}"]').click()
    page.locator("#f1").fill("0")
    press(page, "Check")
    expect(page.locator("#guesses .problem")).to_contain_text("No:")
    press(page, "Show step 2")
    expect_step(page, 2)
    page.get_by_role("link", name="Show the answers").click()
    expect(page.locator("#summary")).to_contain_text("7 moves, optimal")
    expect_step(page, 2)


@pytest.mark.slow
@pytest.mark.on_site
def test_a_lecturer_gathers_material(page):
    page.goto("/experiment")
    page.get_by_label("To depth").fill("22")
    press(page, "Run the experiment")
    with page.expect_download() as table:
        page.get_by_role("link", name="CSV").click()
    assert len(table.value.path().read_text().splitlines()) == 1 + 9 * 3
    page.get_by_role("link", name="Heuristic report").click()
    page.locator(".witness").first.click()
    expect(page.locator("#inspected")).to_contain_text(re.compile(r"h = 2, f = 2\s*True distance = 2"))
    page.keyboard.press("End")
    expect_step(page, 4)
    page.get_by_text("Export", exact=True).click()
    page.get_by_text("More formats").click()
    with page.expect_download() as figure:
        page.get_by_role("link", name="Tree SVG").click()
    assert "data-board" in figure.value.path().read_text()
    page.get_by_role("link", name="Open and closed lists").click()
    expect(page.locator("tbody tr")).to_have_count(5)
