"""Maps packed small for the page."""

from base64 import b64encode
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from forest_core.arrays import Floats
from forest_core.maps import Grid, paint_each_tree, paint_model, paint_totals
from forest_core.model import Model
from forestlab.api.base.fields import Numbers, about

FINEST_LEVEL = 2**16 - 1
# A map has a plane for each class until it is packed, so a large one is painted in bands of rows.
CELLS_PER_BAND = 2**22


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
    x: Annotated[Numbers, about("Ascending. Positions on a category's axis.", [0, 10])]
    y: Annotated[Numbers, about("[0] when there is a single feature.", [0, 10])]
    x_feature: int
    y_feature: int | None
    is_slice: Annotated[bool, about("Whether other features are held at the query point.", False)]


class PackedMap(Planes, Axes):
    pass


class Thumbnails(Planes):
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
    counts_votes = model.combine == "vote" and tree is None
    is_one_vote = tree is not None and model.combine != "shares"
    finest = model.n_trees if counts_votes else 1 if is_one_vote else FINEST_LEVEL
    winners, levels = [], []
    for band in _bands(model, grid):
        if counts_votes:
            values = paint_totals(model, band).astype(np.min_scalar_type(model.n_trees))
            levels.append(values.max(axis=0))
        else:
            values = paint_model(model, band, tree).values
            levels.append(np.rint(values.max(axis=0) * finest))
        winners.append(model.decide(values, axis=0))
    return PackedMap(
        winner=_pack_plane(np.vstack(winners), model.data.n_classes - 1),
        level=_pack_plane(np.vstack(levels), finest),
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
    return Thumbnails(**planes, first=first, count=len(trees), resolution=len(grid.x))


def pack_disagreement(model: Model, grid: Grid) -> Plane | None:
    """1 where counting votes and averaging leaf shares decide differently."""
    if model.combine not in ("vote", "shares"):
        return None

    def decisions(each: Model) -> NDArray[Any]:
        painted = (paint_model(each, band).values for band in _bands(each, grid))
        return np.vstack([each.decide(values, axis=0) for values in painted])

    differs = decisions(model.with_voting("hard")) != decisions(model.with_voting("soft"))
    return _pack_plane(differs, 1)


def _bands(model: Model, grid: Grid) -> Iterator[Grid]:
    n_bands = 1 + len(grid.x) * len(grid.y) * model.data.n_classes // CELLS_PER_BAND
    return (grid._replace(y=y) for y in np.array_split(grid.y, n_bands))


def _pack_plane(values: NDArray[Any], largest: int) -> Plane:
    dtype: Literal["u1", "u2"] = "u1" if largest < 256 else "u2"
    packed = np.ascontiguousarray(values, "<" + dtype)
    return Plane(dtype=dtype, shape=list(values.shape), bdata=b64encode(packed.data).decode())


def _pack_numbers(values: Floats) -> Planes:
    low, high = float(values.min()), float(values.max())
    step = (high - low) / FINEST_LEVEL or 1.0
    level = _pack_plane(np.rint((values - low) / step), FINEST_LEVEL)
    return Planes(winner=None, level=level, offset=low, step=step)
