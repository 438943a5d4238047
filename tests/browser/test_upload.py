"""Bringing a table or a model into the page."""

import re

import pytest
from playwright.sync_api import expect

NAMES = ["R&D <5", "年龄", "%{x}"]
LINES = [
    ["id", *NAMES, "site", "class"],
    *(
        [row + 1, row % 7 + 0.5, "NA" if row < 4 else row % 9, "ab"[row % 2], row // 10, row % 3]
        for row in range(50)
    ),
]
TABLE = "\n".join(",".join(map(str, line)) for line in LINES)
FIRE = """([kind, name, text]) => {
  const data = new DataTransfer();
  if (name) data.items.add(new File([text], name));
  else data.setData("text/plain", text);
  const init = {bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data};
  const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
  document.activeElement.dispatchEvent(new Kind(kind, init));
}"""


def choose(lab, text=TABLE, name="mine.csv"):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    lab.click("Upload").page.locator("input[type=file]").set_input_files(file)
    return lab.settle()


def dialog(lab):
    return lab.page.get_by_role("dialog")


def opened(lab, api):
    lab.click("Upload and open")
    expect(dialog(lab)).to_have_count(0)
    return api.get(f"datasets/{lab.link()['dataset'][0]}").json()


def change_limits(lab, api, **limits):
    reply = api.get("limits").json() | limits
    lab.page.route("**/api/v1/limits", lambda route: route.fulfill(json=reply))


def test_the_preview_says_how_each_column_was_read(lab):
    choose(lab.open())
    expect(dialog(lab)).to_contain_text("40 training and 10 test rows, 4 features, 3 classes")
    expect(dialog(lab)).to_contain_text("Anyone with the link can see the data")
    expect(dialog(lab).locator(".table tr").nth(1)).to_contain_text("looks like an ID")
    cells = dialog(lab).locator(".table tr").filter(has_text="年龄").get_by_role("cell")
    expect(cells.nth(3)).to_have_text("4")
    for name, kind in zip(NAMES, ["number", "number", "category"], strict=True):
        expect(dialog(lab).get_by_label(f"Type of {name}")).to_have_value(kind)
    lab.check_access()
    lab.page.set_viewport_size({"width": 320, "height": 640})
    lab.check_access()
    assert dialog(lab).evaluate("box => box.scrollWidth <= box.clientWidth")


def test_every_choice_reaches_the_dataset(lab, api):
    choose(lab.open()).set("Target", "R&D <5").set("Task", "regression")
    lab.set("Type of class", "category").set("Group column", "site").set("Test share", 0.4)
    lab.click("Use %{x}", "checkbox")
    expect(lab.page.get_by_label("Use %{x}")).to_be_focused()
    dataset = opened(lab, api)
    features = [(feature["name"], feature["kind"]) for feature in dataset["features"]]
    assert features == [("年龄", "number"), ("class", "category")]
    facts = [dataset[name] for name in ("target", "task", "has_groups", "n_test_rows")]
    assert facts == ["R&D <5", "regression", True, 20]


def test_a_question_is_asked_and_its_answer_is_used(lab, api):
    choose(
        lab.open(),
        "\n".join(["size,Matrikel,y", *(f"{at % 7},{at + 9},{at % 2}" for at in range(40))]),
    )
    expect(dialog(lab).get_by_role("alert")).to_contain_text("an ID or a measurement")
    expect(lab.page.get_by_role("button", name="Upload and open")).to_be_disabled()
    lab.check_access()
    assert [feature["name"] for feature in opened(lab.click("An ID"), api)["features"]] == ["size"]


def test_the_rows_and_the_words_for_missing_can_be_changed(lab, api):
    choose(lab.open(), f"Survey\n{TABLE}\n\nTotal,171,200,,,")
    expect(dialog(lab)).to_contain_text("Rows: title 1, header 2, data 3–52, footer 54")
    lab.check_access()
    lab.set("First row", 5).set("Last row", 44)
    lab.page.get_by_label("Another word that means missing").fill("a")
    lab.page.keyboard.press("Enter")
    lab.settle().set("Type of 年龄", "category").page.get_by_label("“NA”").uncheck()
    dataset = opened(lab.settle(), api)
    assert dataset["n_rows"] + dataset["n_test_rows"] == 40
    assert [feature["categories"][-1] for feature in dataset["features"][1:3]] == ["NA", "b"]
    assert dataset["features"][2]["categories"] == ["b"]


def test_an_upload_whose_dialog_was_closed_meanwhile_is_listed(lab):
    choose(lab.open())
    lab.page.evaluate("""() => {
      const send = XMLHttpRequest.prototype.send;
      XMLHttpRequest.prototype.send = function (body) {
        this.upload.addEventListener("load", () => document.querySelector("dialog").close());
        send.call(this, body);
      };
    }""")
    assert lab.click("Upload and open").link() == {}
    expect(dialog(lab.click("Upload")).get_by_role("link", name="mine")).to_be_visible()


def test_a_busy_server_is_waited_for(lab, api):
    lab.expected_errors.append("503")
    busy = {"status": 503, "headers": {"Retry-After": "1"}, "json": {"detail": "Busy."}}
    choose(lab.open()).page.route(
        "**/api/v1/datasets", lambda route: route.fulfill(**busy), times=1
    )
    assert opened(lab, api)["n_rows"] == 40


def test_a_bad_choice_is_explained_and_can_be_mended(lab, api):
    choose(lab.open()).set("Target", "%{x}").set("Task", "regression")
    expect(dialog(lab).get_by_role("alert")).to_contain_text("regression needs numbers")
    expect(lab.page.get_by_role("button", name="Upload and open")).to_be_disabled()
    lab.set("Header row", 2).click("An ID")
    dataset = opened(lab, api)
    assert dataset["n_rows"] + dataset["n_test_rows"] == 49


@pytest.mark.parametrize(
    ("event", "title"),
    [
        (["drop", "dropped.csv", TABLE], "dropped"),
        (["paste", None, TABLE.replace(",", "\t")], "Pasted table"),
    ],
    ids=["drop", "paste"],
)
def test_a_table_can_be_dropped_or_pasted_anywhere(lab, api, event, title):
    lab.open().page.evaluate(FIRE, event)
    dataset = opened(lab.settle(), api)
    assert (dataset["title"], dataset["n_rows"]) == (title, 40)


def test_the_uploader_can_come_back_and_delete_and_the_link_holds_no_token(lab, api):
    id = opened(choose(lab.open()), api)["id"]
    token = re.search(r'"token":"([^"]+)', lab.page.evaluate("Object.values(localStorage)[0]"))[1]
    lab.open().click("Upload").check_access()
    assert lab.click("mine", "link").link() == {"dataset": [id]}

    lab.click("Upload").click("Delete mine")
    assert api.get(f"datasets/{id}").is_success, "the question was dismissed"
    lab.page.on("dialog", lambda question: question.accept())
    lab.click("Delete mine")
    expect(dialog(lab).get_by_role("status")).to_have_text("Deleted “mine”.")
    assert api.get(f"datasets/{id}").status_code == 404
    assert lab.link() == {}
    assert lab.page.evaluate("Object.values(localStorage)") == ["[]"]
    assert not any(token in url for url in lab.requests)


def test_a_file_over_the_limit_is_not_sent(lab, api):
    change_limits(lab, api, max_upload_mb=0.01)
    choose(lab.open(), TABLE * 20)
    expect(dialog(lab).get_by_role("alert")).to_contain_text("limit is 0.01 MB")
    expect(dialog(lab)).to_contain_text("200,000 rows")
    assert not lab.asked("datasets/preview")


def test_nothing_is_sent_when_uploads_are_off(lab, api):
    change_limits(lab, api, uploads=False)
    lab.open().page.evaluate(FIRE, ["drop", "mine.csv", TABLE])
    expect(dialog(lab)).to_contain_text("Uploads are switched off")
    assert not lab.settle().asked("datasets/preview")


def test_a_failed_upload_keeps_the_choices_and_can_be_tried_again(lab, api):
    lab.expected_errors.append("ERR_FAILED")
    choose(lab.open()).set("Test share", 0.5)
    lab.page.route("**/api/v1/datasets", lambda route: route.abort(), times=1)
    lab.click("Upload and open").click("Try again")
    assert api.get(f"datasets/{lab.link()['dataset'][0]}").json()["n_test_rows"] == 25


def test_a_downloaded_model_opens_again_and_can_be_deleted(lab, api):
    decision = lab.open("dataset=moons&n_trees=7").page.locator(".answer").inner_text()
    with lab.click("Export").page.expect_download() as saved:
        lab.click("Model (JSON)")
    lab.page.evaluate(FIRE, ["drop", "model.json", saved.value.path().read_text("utf-8")])
    link = lab.settle().click("Upload and open").link()
    assert list(link) == ["model"]
    lab.open(f"model={link['model'][0]}&point=0&point=0.25")
    assert lab.page.locator(".answer").inner_text() == decision

    lab.page.on("dialog", lambda question: question.accept())
    lab.click("Upload").page.get_by_role("button", name="Delete").click()
    assert lab.settle().link() == {}
    assert api.get("predict", params=link).status_code == 404
