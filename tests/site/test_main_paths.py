"""What a visitor does, with no server."""

import io
import json

import openpyxl
from playwright.sync_api import expect

from tests.browser.test_draw import click, edits
from tests.browser.test_every_view import FAULTS, VIEWS
from tests.browser.test_export import saved
from tests.browser.test_upload import TABLE, choose, dialog
from tests.site.helpers import ask_engine, set_trees

LONG_JOB = "dataset=xor&n_rows=10000&n_trees=700&max_depth=none&noise=0.4"


def open_file(lab, content, name):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    lab.click("Upload").page.locator("input[type=file]").set_input_files(file)
    return lab.settle()


def test_every_view_works_for_a_forest_and_for_boosting(lab, page):
    lab.open()
    for link in ("dataset=penguins&seed=5", "dataset=sine&method=gradient_boosting&n_trees=9"):
        for view in VIEWS:
            assert lab.jump(f"{link}&view={view}").page.evaluate(FAULTS) == [], (link, view)


def test_drawing_changes_the_rows(lab, page):
    click(lab.open().click("Draw"), 9, 1)
    assert edits(lab)
    assert page.evaluate(FAULTS) == []


def test_a_table_stays_in_the_browser_until_it_is_deleted(lab, page):
    posts = []
    page.on("request", lambda request: request.method != "GET" and posts.append(request.url))
    choose(lab.open(), TABLE)
    expect(dialog(lab)).to_contain_text("stays in this browser")
    [id] = lab.click("Open").link()["dataset"]
    page.reload()
    set_trees(page, 13)
    expect(dialog(lab.click("Link or widget"))).to_contain_text("will not open for anyone else")
    page.keyboard.press("Escape")
    page.on("dialog", lambda question: question.accept())
    lab.click("Upload").click("Delete mine")
    assert ask_engine(page, f"predict?dataset={id}")[0] == 404
    assert posts == []


def test_a_workbook_and_a_large_table_in_an_old_encoding_are_read(lab, page):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["width", "kind"], *([at * 7 % 31 + 0.5, "ab"[at % 2]] for at in range(50))]:
        book.active.append(row)
    book.save(file)
    expect(dialog(open_file(lab.open(), file.getvalue(), "a.xlsx"))).to_contain_text("40 training")
    page.keyboard.press("Escape")
    rows = (
        f"{at * 7919 % 1009}.5;{('красное яблоко', 'зелёная груша')[at % 2]}"
        for at in range(60_000)
    )
    table = "\n".join(["ширина плода;вид", *rows]).encode("cp1251")
    assert len(table) > 2**20, "a server would spool it to a disk"
    expect(dialog(open_file(lab, table, "b.csv").click("“ширина плода”"))).to_contain_text("48,000")


def test_downloads_are_a_servers_and_the_model_opens_again(lab, page, api):
    link = "dataset=penguins&n_trees=5"
    lab.open(link).click("Export")
    expect(dialog(lab)).not_to_contain_text("curl")
    table = saved(lab, "Predictions (CSV)").read_bytes()
    assert table == api.get(f"predictions.csv?{link}").content
    model, answer = saved(lab, "Model (JSON)").read_bytes(), page.locator(".answer").inner_text()
    page.keyboard.press("Escape")
    assert "model" in open_file(lab, model, "model.json").click("Open").link()
    expect(page.locator(".answer")).to_have_text(answer, use_inner_text=True)


def test_published_files_have_stable_names(lab, page):
    lab.open().set("Dataset", "our-birds")
    assert lab.link() == {"dataset": ["our-birds"]}
    set_trees(page, 11)
    expect(dialog(lab.click("Link or widget"))).not_to_contain_text("upload")
    assert (
        json.loads(ask_engine(page, "predict?model=fitted&point=29&point=1")[1])["label"] == "high"
    )


def test_a_long_job_shows_progress_gives_way_and_can_be_stopped(lab, page):
    # The worker learns that it must stop by failing to read a blob.
    lab.expected_errors.append("ERR_FILE_NOT_FOUND")
    set_trees(lab.open().page, 9)
    [worker] = page.workers
    page.evaluate(f"history.pushState(null, '', '?{LONG_JOB}')")
    page.evaluate("dispatchEvent(new Event('popstate'))")
    expect(page.locator(".progress")).to_contain_text("%")
    assert ask_engine(page, "predict?seed=3")[0] == 200
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("alert")).to_contain_text("Stopped")
    assert lab.click("Undo that change").link() == {"n_trees": ["9"]}
    set_trees(page, 10)
    assert page.workers == [worker]


def test_links_between_pages_work_and_keep_the_theme(lab, page):
    page.goto(f"{lab.server}learn?theme=dark")
    page.get_by_role("link", name="Exercises", exact=True).click()
    page.wait_for_url(f"{lab.server}exercises.html?theme=dark&seed=*")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    lab.settle().click("New set")
    assert page.evaluate(FAULTS) == []
    assert lab.open().page.locator("a[href$=docs]").count() == 0
