"""Reviews as other programs see them: the PGN in python-chess, and the report in Chromium."""

import io
import shutil
import subprocess

import chess.pgn
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

ANNOTATED = """[Event "Club night"]
[White "<img src=x onerror='document.title=1'>"]
[Black "Zoë"]
[WhiteElo "1650"]
[Result "1-0"]

{A short one.} 1. e4 $1 {[%clk 0:04:58] Best by test} 1... e5 {[%clk 0:04:55]} (1... c5 $5 {sharper}
2. Nf3 (2. c3 {solid}) 2... d6) 2. Bc4 Nc6 3. Qh5 $6 {</script> cheeky} 3... Nf6 {[%clk 0:03:01] oops}
({Instead} 3... Qe7 $10) 4. Qxf7# {42} 1-0
"""
PHONE = {"deviceMetrics": {"width": 360, "height": 700, "pixelRatio": 2}}


def analyze(program, folder, *flags):
    subprocess.run(
        [program, "analyze", "--depth=6", *flags], cwd=folder, check=True, stdout=subprocess.DEVNULL
    )


def assert_keeps(reviewed, written):
    assert written.nags <= reviewed.nags
    assert written.clock() == reviewed.clock()
    assert not written.parent or written.starting_comments == reviewed.starting_comments
    assert all(comment in reviewed.comments for comment in written.comments)
    assert [it.move for it in reviewed.variations][: len(written.variations)] == [
        it.move for it in written.variations
    ]
    for pair in zip(reviewed.variations, written.variations, strict=False):
        assert_keeps(*pair)


def test_a_reviewed_pgn_keeps_all_that_was_written_and_a_second_review_adds_nothing(program, tmp_path):
    (tmp_path / "0.pgn").write_text(ANNOTATED)
    analyze(program, tmp_path, "0.pgn", "--record=1.pgn")
    analyze(program, tmp_path, "1.pgn", "--record=2.pgn")
    texts = [(tmp_path / f"{number}.pgn").read_text() for number in range(3)]
    written, reviewed = (chess.pgn.read_game(io.StringIO(text)) for text in texts[:2])
    assert dict(written.headers).items() <= dict(reviewed.headers).items() and not reviewed.errors
    assert_keeps(reviewed, written)
    *_, blunder, mate = reviewed.mainline()
    assert (blunder.eval().white().mate(), mate.eval()) == (1, None)
    assert texts[1] == texts[2]


@pytest.fixture(scope="module", params=["desktop", "phone"])
def browser(request):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [
        "headless",
        "no-sandbox",
        "disable-gpu",
        "disable-background-networking",
        "window-size=1100,800",
    ]:
        options.add_argument(f"--{flag}")
    if request.param == "phone":
        options.add_experimental_option("mobileEmulation", PHONE)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as running:
        yield running


def open_report(browser, program, folder, games, *flags):
    (folder / "games").write_text(games)
    analyze(program, folder, "games", "--as=games", "--report=report.html", *flags)
    browser.get((folder / "report.html").as_uri())


def board(browser):
    script = (
        "return [...document.querySelectorAll('section:not([hidden]) .point')].map(it => it.dataset.holds)"
    )
    return "".join(browser.execute_script(script))


def press(browser, *keys):
    webdriver.ActionChains(browser).send_keys(*keys).perform()


def after(*moves):
    position = chess.Board()
    for move in moves:
        position.push_san(move)
    return "".join(str(position).split())


def test_the_board_follows_keys_moves_better_lines_and_the_graph(browser, program, tmp_path):
    open_report(browser, program, tmp_path, ANNOTATED + "\n1. d4 *\n")
    moves = ["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"]
    assert board(browser) == after()
    press(browser, Keys.ARROW_LEFT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_LEFT)
    assert board(browser) == after(*moves[:2])
    press(browser, Keys.END, Keys.ARROW_RIGHT, "f")
    assert board(browser) == after(*moves)[::-1]
    press(browser, "f")
    blunder = browser.find_element(By.XPATH, "//li[.//span[text()='Nf6??']]")
    blunder.find_element(By.CLASS_NAME, "move").click()
    assert board(browser) == after(*moves[:6])
    better = blunder.find_elements(By.CSS_SELECTOR, ".better button")
    better[0].click()
    press(browser, Keys.ARROW_RIGHT)
    assert board(browser) == after(*moves[:5], better[0].text, better[1].text)
    press(browser, Keys.ARROW_LEFT, Keys.ARROW_LEFT)
    assert board(browser) == after(*moves[:5])
    browser.find_element(By.CLASS_NAME, "graph").click()
    assert board(browser) in (after(*moves[:3]), after(*moves[:4]))

    assert (
        browser.title.startswith("<img src=x")
        and "</script> cheeky" in blunder.find_element(By.XPATH, "..").text
    )
    assert not browser.find_elements(By.TAG_NAME, "img")
    browser.find_elements(By.TAG_NAME, "option")[1].click()
    press(browser, Keys.END)
    assert board(browser) == after("d4")


@pytest.mark.parametrize(
    ("flag", "game", "points", "holds"),
    [
        ("--game=chess", "1. e4", 64, {36: "P", 52: "."}),
        ("--game=othello", "f5", 64, {27: "O", 36: "X", 37: "X"}),
        ("--rule=renju", "h8a1i8a3g9a5g10a7", 225, {112: "X", 210: "O", 111: "!"}),
    ],
)
def test_each_game_s_page_fits_the_screen_and_needs_no_other_file(
    browser, program, tmp_path, flag, game, points, holds
):
    open_report(browser, program, tmp_path, game, flag)
    browser.find_element(By.CSS_SELECTOR, "[data-key=End]").click()
    shown = board(browser)
    assert (len(shown), {place: shown[place] for place in holds}) == (points, holds)
    size = browser.find_element(By.CLASS_NAME, "board").size
    width, overflow = browser.execute_script("return [innerWidth, document.documentElement.scrollWidth]")
    assert overflow <= width and 300 <= size["width"] <= width and abs(size["width"] - size["height"]) < 10
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []
