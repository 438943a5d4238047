"""Files and code that leave the page."""

import ast
import csv
import json
import os
import subprocess
import sys
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

AWKWARD = 'it\'s "$(touch made)" `x` \\n & 年龄 🌲 %{x} [1-2]!'


def run(lab, language, folder):
    code = lab.page.get_by_label(language, exact=True).input_value()
    command = {"curl": ["sh", "-c"], "Python": [sys.executable, "-c"]}[language]
    environment = os.environ | {"no_proxy": "*", "PYTHONUTF8": "1"}
    output = subprocess.check_output([*command, code], cwd=folder, env=environment)
    assert list(folder.iterdir()) == []
    return output.decode()


def saved(lab, name):
    with lab.page.expect_download() as download:
        lab.click(name)
    return download.value.path()


def test_both_snippets_give_the_numbers_on_screen_whatever_the_text(lab, api, tmp_path):
    kinds = [AWKWARD, "007", "1.50"]
    lines = [
        f"{kinds[row % 3]}\t{row % 5}\t{row % 7}\t{'yes' if row * row % 11 > 3 else 'no'}"
        for row in range(60)
    ]
    table = "\n".join(["kind\ta\tb\tlabel", *lines]).encode()
    upload = api.post("datasets", files={"file": table}, data={"category_columns": "kind"}).json()
    assert sorted(upload["features"][0]["categories"]) == sorted(kinds)
    for point in ([AWKWARD, 2.5, None], ["007", 1e-7, -3]):
        texts = ["" if value is None else value for value in point]
        lab.open(urlencode({"dataset": upload["id"], "n_trees": 37, "point": texts}, doseq=True))
        lab.click("Export")
        reply = json.loads(run(lab, "curl", tmp_path))
        assert reply["point"] == point
        expect(lab.page.locator(".decision")).to_have_text(reply["label"])
        expect(lab.page.locator(".sentence")).to_contain_text(f"{max(reply['vote_counts'])} of 37")
        assert run(lab, "Python", tmp_path).strip() == f"{reply['label']} {reply['vote_fractions']}"


@pytest.mark.parametrize(
    "link",
    [
        "dataset=hills&method=gradient_boosting&n_trees=9&edits=d1&add_column=id&add_column=noise",
        "dataset=sine&method=tree&max_depth=none",
    ],
)
def test_the_two_languages_agree_on_every_subject(lab, link, tmp_path):
    lab.open(link).click("Export")
    for subject, key in enumerate(["prediction", "values", "nodes", "rows"]):
        lab.set("Numbers of", subject)
        reply = json.loads(run(lab, "curl", tmp_path))
        assert ast.literal_eval(run(lab, "Python", tmp_path)) == reply[key]
        if key == "prediction":
            shown = lab.page.locator(".decision").inner_text().replace("\N{MINUS SIGN}", "-")
            assert float(shown) == pytest.approx(reply[key], rel=1e-3)


def test_the_open_tab_gives_the_numbers_that_it_drew(lab, tmp_path):
    with lab.page.expect_response("**/api/v1/rounds?*") as drawn:
        lab.open("dataset=sine&method=gradient_boosting&n_trees=9&view=rounds")
    lab.click("Export").set("Numbers of", "Rounds tab: rounds")
    assert json.loads(run(lab, "curl", tmp_path)) == drawn.value.json()


def test_code_is_copied_and_the_dialog_fits_a_phone(lab):
    lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lab.page.set_viewport_size({"width": 320, "height": 640})
    lab.open().click("Export").click("Copy: curl")
    expect(lab.page.get_by_role("dialog")).to_contain_text("Copied")
    assert lab.page.evaluate("navigator.clipboard.readText()").startswith("curl ")
    lab.check_access()
    assert lab.page.get_by_role("dialog").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_predictions_are_those_of_the_model_on_show(lab, api):
    settings = {"dataset": "robot", "n_trees": 3, "edits": "d1"}
    lab.open(urlencode(settings)).click("Export")
    text = saved(lab, "Predictions (CSV)").read_text("utf-8-sig")
    points = [row["values"] for row in api.get("datasets/robot?edits=d1").json()["rows"]]
    labels = api.post("predict", params=settings, json={"points": points}).json()["labels"]
    assert [row["prediction"] for row in csv.DictReader(text.splitlines())] == labels


def test_an_exported_model_opens_on_the_same_picture(lab, page, api):
    lab.open("dataset=penguins&n_trees=9&x_feature=4&y_feature=2").set("body mass (g)", 5000)
    shown = lab.asked("frame")[-1]
    receipt = api.post(
        "models", files={"file": saved(lab.click("Export"), "Model (JSON)").read_bytes()}
    )
    before = api.get("frame", params=shown | {"part": "map", "resolution": 20}).json()
    after = api.get(
        "frame", params={"model": receipt.json()["id"], "part": "map", "resolution": 20}
    ).json()
    assert (after["point"][4], after["x_feature"], after["y_feature"]) == (5000, 4, 2)
    assert after["map"] == before["map"]
    lab.open(f"model={receipt.json()['id']}")
    expect(
        page.get_by_label("body mass (g)", exact=True).and_(page.locator("input"))
    ).to_have_value("5000")


def test_every_picture_on_show_downloads_as_png_and_svg(lab):
    for link in ("map=both", "view=compare"):
        buttons = lab.open(link).page.get_by_role("button", name="More for").all()
        assert len(buttons) >= 2
        for button in buttons:
            name = button.get_attribute("aria-label").replace("More for", "PNG of", 1)
            assert saved(lab, name).read_bytes().startswith(b"\x89PNG")
            drawing = ElementTree.parse(saved(lab, name.replace("PNG", "SVG", 1))).getroot()
            assert drawing.tag.endswith("svg")
            assert "".join(drawing.itertext()).strip()
