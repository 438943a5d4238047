"""The settings in a link, and the query model and controls that derive from their declarations."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from forest_core.data.edits import ADDED_COLUMNS, EDIT_FORMS
from forest_core.settings import LARGEST_SEED, MODEL_SETTINGS, Setting

MOST_TREES = 1000
MOST_ADDED_COLUMNS = 9
RECIPE_SETTINGS = ("n_rows", "noise", "data_seed")

DATA_SETTINGS = {
    setting.name: setting
    for setting in (
        Setting(
            "dataset", "text", "Dataset",
            "The ID of a built-in or uploaded dataset. The default is robot.", control=False,
        ),
        Setting(
            "model", "text", "Model",
            "The ID of an imported model. It replaces the dataset and every setting but n_trees.",
            control=False,
        ),
        Setting(
            "n_rows", "integer", "Rows", "How many training rows a generated dataset has.",
            10, 10_000, scale="log", advanced=True,
        ),
        Setting(
            "noise", "number", "Noise",
            "How noisy a generated dataset is. Its description says in what way.",
            0, 1, step=0.01, advanced=True,
        ),
        Setting(
            "data_seed", "integer", "Data seed", "Draws fresh rows for a generated dataset.",
            0, LARGEST_SEED, advanced=True,
        ),
        Setting(
            "add_column", "list", "Added columns",
            "Appends a column that says nothing new about the target. May be repeated.",
            choices=ADDED_COLUMNS, control=False,
        ),
        Setting(
            "edits", "text", "Drawn points",
            f"Changes to the training rows of a two-feature dataset, joined by _: {EDIT_FORMS}.",
            control=False,
        ),
    )
}  # fmt: skip

SETTINGS = DATA_SETTINGS | MODEL_SETTINGS
SETTINGS["n_trees"] = replace(SETTINGS["n_trees"], maximum=MOST_TREES)


def control_table() -> list[dict[str, Any]]:
    """What the page builds its controls and its link from."""
    return [
        asdict(setting)
        | {
            "group": "data" if name in DATA_SETTINGS else "model",
            "choices": [{"value": value, "label": text} for value, text in setting.choices.items()],
        }
        for name, setting in SETTINGS.items()
    ]


class StrictQuery(BaseModel):
    """Query parameters. NaN and infinity are never a valid number."""

    model_config = ConfigDict(allow_inf_nan=False, frozen=True)


def _parameter(setting: Setting) -> tuple[Any, Any]:
    kind: Any = {"integer": int, "number": float, "boolean": bool}.get(setting.kind, str)
    if setting.choices:
        kind = Literal[tuple(setting.choices)]
    if setting.minimum is not None:
        kind = Annotated[kind, Field(ge=setting.minimum, le=setting.maximum)]
    if setting.unlimited:
        kind = kind | Literal["none"]
    if setting.kind == "list":
        kind = Annotated[list[kind], Field(max_length=MOST_ADDED_COLUMNS)]
    return kind | None, Field(None, description=setting.help)


if TYPE_CHECKING:

    class DataQuery(StrictQuery): ...

    class SettingsQuery(DataQuery): ...

else:
    DataQuery = create_model(
        "DataQuery",
        __base__=StrictQuery,
        **{name: _parameter(SETTINGS[name]) for name in (*RECIPE_SETTINGS, "add_column", "edits")},
    )
    SettingsQuery = create_model(
        "SettingsQuery",
        __base__=StrictQuery,
        **{name: _parameter(setting) for name, setting in SETTINGS.items()},
    )


def given_settings(query: StrictQuery) -> dict[str, Any]:
    """The settings that a request names, in the engine's terms."""
    values = vars(query)
    return {
        name: None if setting.unlimited and values[name] == "none" else values[name]
        for name, setting in SETTINGS.items()
        if values.get(name) is not None
    }
