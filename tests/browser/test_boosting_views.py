import pytest
from playwright.sync_api import expect

MOONS = "view=rounds&dataset=moons&method=gradient_boosting"


def rounds_view(lab):
    return lab.page.locator(".view-rounds")


def test_the_round_and_the_picked_tree_move_together(lab):
    lab.open("view=rounds&dataset=blobs&method=gradient_boosting&tree=8")
    expect(lab.page.get_by_label("Round", exact=True)).to_have_value("3")
    expect(lab.page.get_by_label("Tree for class")).to_have_value("1")
    assert lab.set("Round", 10).link()["tree"] == ["29"]
    assert lab.set("Tree for class", 2).link()["tree"] == ["30"]
    expect(rounds_view(lab)).to_contain_text("Tree 30, fitted to them")
    expect(rounds_view(lab)).to_contain_text("The raw score of C starts at")


def test_scrubbing_fetches_only_the_round(lab):
    lab.open(MOONS).page.get_by_label("Round slider", exact=True).press("ArrowRight")
    expect(rounds_view(lab.settle())).to_contain_text("The sum: after round 2")
    assert [len(lab.asked(route)) for route in ("rounds", "waterfall", "rounds/2")] == [1, 1, 1]


def test_play_runs_to_the_last_round(lab):
    rounds_view(lab.open("view=rounds&method=adaboost&n_trees=3")).get_by_text("Play").click()
    expect(rounds_view(lab)).to_contain_text("The sum: after round 3")
    expect(rounds_view(lab).get_by_text("Play")).to_be_visible()
    assert lab.link()["tree"] == ["3"]


def test_the_failure_is_one_click_away_with_the_forest_beside_it(lab, api):
    lab.open("view=rounds&seed=5").click("See boosting overfit")
    assert lab.link() == {
        "view": ["rounds"],
        "dataset": ["outliers"],
        "method": ["gradient_boosting"],
    }
    reply = api.get("rounds?dataset=outliers&forest=true").json()
    expect(rounds_view(lab)).to_contain_text(f"{reply['test'][-1]:.3g} on test rows")
    expect(rounds_view(lab)).to_contain_text(f"{reply['forest']['test'][-1]:.3g} on test rows")
    best = reply["early_stopping"]["best_round"]
    assert lab.click(f"Go to round {best}, the early stop").link()["tree"] == [str(best)]


def test_a_click_on_a_chart_goes_to_that_round(lab):
    chart = lab.open(MOONS).page.get_by_role("img", name="The query, round by round")
    chart.click()
    expect(lab.page.get_by_label("Round", exact=True)).not_to_have_value("1")
    assert 35 < int(lab.link()["tree"][0]) < 55


def test_a_forest_has_no_rounds_and_is_offered_boosting(lab):
    lab.open("view=rounds")
    assert lab.asked("rounds") == []
    expect(lab.page.get_by_label("Learning rate", exact=True)).to_be_hidden()
    expect(rounds_view(lab.click("Use gradient boosting"))).to_contain_text("Its residuals")
    expect(lab.page.get_by_label("Learning rate", exact=True)).to_be_visible()
    expect(rounds_view(lab.set("Method", "adaboost"))).to_contain_text("Row weights")
    assert lab.page.get_by_label("Rows per round", exact=True).count() == 0


def test_compare_shows_the_servers_scores_and_a_drag_fetches_only_predictions(lab, api):
    view = lab.open("view=compare&dataset=xor").page.locator(".view-compare")
    rows = view.get_by_role("group", name="Scores by method").locator("tbody tr")
    for at, model in enumerate(api.get("compare?dataset=xor").json()["models"]):
        expect(rows.nth(at)).to_contain_text(f"{model['train']:.1%}{model['test']:.1%}")
    before = len(lab.asked("compare"))
    lab.set("x1", -1)
    assert [asked["part"] for asked in lab.asked("compare")[before:]] == [["prediction"]]
    expect(view.get_by_text("At the query").nth(2)).to_contain_text("A, ")


@pytest.mark.parametrize(
    "link",
    [
        "view=rounds&dataset=penguins&method=gradient_boosting&beside=true&n_trees=10",
        "view=rounds&dataset=four-rows&method=adaboost",
        "view=compare&dataset=sine",
    ],
)
def test_the_views_are_accessible_on_a_narrow_screen(lab, link):
    lab.page.set_viewport_size({"width": 320, "height": 700})
    expect(lab.open(link).page.locator(".four-maps .plot.js-plotly-plot").last).to_be_visible()
    lab.check_access()
