"""Maps packed small for the page."""

from base64 import b64encode
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from forest_core.arrays import Floats
from forest_core.maps import Grid, paint_each_tree, paint_model, paint_totals
from forest_core.model import Model
from forestlab.api.base.fields import Numbers, about

FINEST_LEVEL = 2**16 - 1


class Plane(TypedDict):
    dtype: Literal["u1", "u2"]
    shape: list[int]
    bdata: Annotated[str, about("Base64 of unsigned little-endian integers, last axis fastest.")]


class Planes(TypedDict):
    winner: Annotated[Plane | None, about("The class position that wins each cell.")]
    level: Annotated[
        Plane | None,
        about("offset + level * step is the winner's fraction, or the number. Exact for votes."),
    ]
    offset: float
    step: float


class Axes(TypedDict):
    x: Annotated[
        Numbers,
        about(
            "Ascending. Positions on an axis of categories, sampled if both axes have many.",
            [0, 10],
        ),
    ]
    y: Annotated[Numbers, about("[0] when there is a single feature.", [0, 10])]
    x_feature: int
    y_feature: int | None
    is_slice: Annotated[bool, about("Whether other features are held at the query point.", False)]


class PackedMap(Planes, Axes):
    pass


class Thumbnails(PackedMap):
    first: int
    count: int
    resolution: int


def describe_axes(grid: Grid) -> Axes:
    return Axes(
        x=grid.x,
        y=grid.y,
        x_feature=grid.x_feature,
        y_feature=None if grid.y_feature < 0 else grid.y_feature,
        is_slice=len(grid.point) > 2,
    )


def pack_number_map(values: Floats, grid: Grid) -> PackedMap:
    return PackedMap(**_pack_numbers(values), **describe_axes(grid))


def pack_map(model: Model, grid: Grid, tree: int | None = None) -> PackedMap:
    if not (model.trees_vote if tree else model.data.classes):
        return pack_number_map(paint_model(model, grid, tree).values[0], grid)
    if model.combine == "vote" and tree is None:
        finest = model.n_trees
        values = paint_totals(model, grid).astype(np.min_scalar_type(finest))
        levels = values.max(axis=0)
    else:
        finest = 1 if tree and model.combine != "shares" else FINEST_LEVEL
        values = paint_model(model, grid, tree).values
        levels = np.rint(values.max(axis=0) * finest)
    return PackedMap(
        winner=_pack_plane(model.decide(values, axis=0), len(values) - 1),
        level=_pack_plane(levels, finest),
        offset=0.0,
        step=1 / finest,
        **describe_axes(grid),
    )


def pack_thumbnails(model: Model, grid: Grid, first: int, count: int) -> Thumbnails:
    """Trees from number `first`, as many of `count` as there are."""
    first = min(first, model.n_trees)
    trees = range(first - 1, min(first - 1 + count, model.n_trees))
    values = paint_each_tree(model, grid, trees)
    if model.trees_vote:
        winner = _pack_plane(values, model.data.n_classes - 1)
        planes = Planes(winner=winner, level=None, offset=0.0, step=1.0)
    else:
        planes = _pack_numbers(values)
    return Thumbnails(
        **planes, **describe_axes(grid), first=first, count=len(trees), resolution=len(grid.x)
    )


def pack_disagreement(model: Model, grid: Grid) -> Plane | None:
    """1 where counting votes and averaging leaf shares decide differently."""
    if model.combine not in ("vote", "shares"):
        return None
    hard, soft = model.with_voting("hard"), model.with_voting("soft")
    decisions = [each.decide(paint_model(each, grid).values, axis=0) for each in (hard, soft)]
    return _pack_plane(decisions[0] != decisions[1], 1)


def _pack_plane(values: NDArray[Any], largest: int) -> Plane:
    dtype: Literal["u1", "u2"] = "u1" if largest < 256 else "u2"
    packed = np.ascontiguousarray(values, "<" + dtype)
    return Plane(dtype=dtype, shape=list(values.shape), bdata=b64encode(packed.data).decode())


def _pack_numbers(values: Floats) -> Planes:
    low, high = float(values.min()), float(values.max())
    step = (high - low) / FINEST_LEVEL or 1.0
    level = _pack_plane(np.rint((values - low) / step), FINEST_LEVEL)
    return Planes(winner=None, level=level, offset=low, step=step)
