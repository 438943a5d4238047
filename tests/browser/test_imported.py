import pytest
from sklearn import datasets, ensemble

from forest_core.io.scikit_learn import from_sklearn
from forest_core.saving.write import write_model

MODELS = {
    "forest": ensemble.RandomForestClassifier(20, random_state=0),
    "boosting": ensemble.GradientBoostingRegressor(n_estimators=10, subsample=0.5, random_state=0),
}


@pytest.mark.parametrize("name", MODELS)
def test_an_imported_model_shows_in_every_view_with_training_locked(lab, api, name):
    X, y = datasets.load_wine(return_X_y=True, as_frame=True)
    fitted = MODELS[name].fit(X[::2], y[::2])
    model = from_sklearn(fitted, X[::2], y[::2], X_test=X[1::2], y_test=y[1::2])
    id = api.post("models", files={"file": write_model(model)}).json()["id"]
    page = lab.open(f"model={id}").page
    assert type(fitted).__name__ in page.locator("body").inner_text()
    for label in ("Seed", "Depth", "Candidate features"):
        boxes = page.get_by_label(label, exact=True).all()
        assert not any(box.is_visible() and box.is_enabled() for box in boxes)
    assert "unknown" in page.get_by_role("tabpanel").inner_text()
    tabs = page.get_by_role("tab").all()
    assert len(tabs) >= 8
    for tab in tabs:
        tab.click()
        words = lab.settle().page.get_by_role("tabpanel").inner_text()
        assert len(words) > 40
        assert not {"NaN", "undefined", "null"} & set(words.split())
    if name == "boosting":
        words = lab.click("Rounds", role="tab").page.get_by_role("tabpanel").inner_text()
        assert "does not record which rows" in words
        assert "not trained again to find an early stop" in words
        assert "– of its" not in words
