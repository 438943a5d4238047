"""Maps packed small for the page."""

from base64 import b64encode
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray

from forest_core.arrays import Floats
from forest_core.kernels.painter import Grid
from forest_core.maps import paint_each_tree, paint_model, paint_totals
from forest_core.model import Model
from forestlab.api.base.fields import Numbers, about

FINEST_LEVEL = 2**16 - 1


@dataclass
class Plane:
    dtype: Literal["u1", "u2"]
    shape: list[int]
    bdata: Annotated[str, about("Base64 of unsigned little-endian integers, last axis fastest.")]


@dataclass
class Planes:
    winner: Annotated[Plane | None, about("The class position that wins each cell.")]
    level: Annotated[
        Plane | None,
        about("offset + level * step is the winner's fraction, or the number. Exact for votes."),
    ]
    offset: float
    step: float


@dataclass
class PackedMap(Planes):
    x: Numbers
    y: Numbers
    x_feature: int
    y_feature: int | None
    is_slice: Annotated[bool, about("Whether other features are held at the query point.")]


@dataclass
class Thumbnails(Planes):
    first: int
    count: int
    resolution: int


def pack_plane(values: NDArray[Any], largest: int) -> Plane:
    dtype: Literal["u1", "u2"] = "u1" if largest < 256 else "u2"
    packed = np.ascontiguousarray(values, "<" + dtype)
    return Plane(dtype, list(values.shape), b64encode(packed.data).decode())


def pack_numbers(values: Floats) -> Planes:
    low, high = float(values.min()), float(values.max())
    step = (high - low) / FINEST_LEVEL or 1.0
    return Planes(None, pack_plane(np.rint((values - low) / step), FINEST_LEVEL), low, step)


def on_grid(planes: Planes, grid: Grid) -> PackedMap:
    y_feature = None if grid.y_feature < 0 else grid.y_feature
    return PackedMap(
        **vars(planes), x=grid.x, y=grid.y, x_feature=grid.x_feature, y_feature=y_feature,
        is_slice=len(grid.point) > 2,
    )  # fmt: skip


def pack_map(model: Model, grid: Grid, tree: int | None = None) -> PackedMap:
    if model.combine == "vote" and tree is None:
        counts = paint_totals(model, grid).astype(np.min_scalar_type(model.n_trees))
        return on_grid(_pack_winners(model, counts, 1, model.n_trees), grid)
    values = paint_model(model, grid, tree).values
    if not (model.trees_vote if tree else model.data.classes):
        return on_grid(pack_numbers(values[0]), grid)
    finest = 1 if tree and model.combine != "shares" else FINEST_LEVEL
    return on_grid(_pack_winners(model, values, finest, finest), grid)


def _pack_winners(model: Model, values: NDArray[Any], scale: int, largest: int) -> Planes:
    strength = values.max(axis=0)
    return Planes(
        pack_plane(model.decide(values, axis=0), len(values) - 1),
        pack_plane(strength if scale == 1 else np.rint(strength * scale), largest),
        0.0,
        1 / largest,
    )


def pack_thumbnails(model: Model, grid: Grid, first: int, count: int) -> Thumbnails:
    """Trees from number `first`, as many of `count` as there are."""
    first = min(first, model.n_trees)
    trees = range(first - 1, min(first - 1 + count, model.n_trees))
    values = paint_each_tree(model, grid, trees)
    if model.trees_vote:
        planes = Planes(pack_plane(values, model.data.n_classes - 1), None, 0.0, 1.0)
    else:
        planes = pack_numbers(values)
    return Thumbnails(**vars(planes), first=first, count=len(trees), resolution=len(grid.x))


def pack_disagreement(model: Model, grid: Grid) -> Plane | None:
    """1 where counting votes and averaging leaf shares decide differently."""
    if model.combine not in ("vote", "shares"):
        return None
    hard, soft = (model.with_voting(voting) for voting in ("hard", "soft"))
    decisions = [each.decide(paint_model(each, grid).values, axis=0) for each in (hard, soft)]
    return pack_plane(decisions[0] != decisions[1], 1)
