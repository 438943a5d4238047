"""A tree, and a point's path through it, as the API describes them."""

from dataclasses import dataclass
from typing import Annotated

from forest_core.arrays import Floats, Integers
from forest_core.trees.paths import TreePath, trace
from forest_core.trees.tree import Node, Tree
from forestlab.api.base.fields import about
from forestlab.api.schemas.datasets import listed_rows

# What the page is sent of a large tree at a time.
SHOWN_NODES = 511
SHOWN_IDS = 2000


@dataclass
class TreeInfo:
    tree: Annotated[int, about("From 1.", 1)]
    n_nodes: int
    n_leaves: int
    depth: int
    nodes: Annotated[list[Node], about("Depth first, left before right.")]
    bootstrap_ids: Annotated[
        list[int] | None,
        about(
            "The rows drawn, from 1, in draw order. Null if an imported model has no record.",
            [3, 7, 1, 6, 2, 9, 8, 5, 9, 2, 12, 11],
        ),
    ]
    oob_ids: Annotated[list[int] | None, about("The rows left out.", [4, 10])]
    n_draws: int
    n_oob: int | None
    draws: Annotated[
        list[int] | None, about("How often each row that the dataset lists by default was drawn.")
    ]


@dataclass
class ShownPath(TreePath):
    nodes: Annotated[
        list[Node], about("The nodes on the path, and their children, if the tree is cut short.")
    ]


def describe_tree(tree: Tree, root: int = 0, levels: int | None = None) -> TreeInfo:
    """With `levels`, the lists of nodes and of rows are cut to what a page can show."""
    most = None if levels is None else SHOWN_IDS
    counts, left_out = tree.draw_counts, tree.oob_ids

    def listed(ids: Integers | None) -> list[int] | None:
        return None if ids is None else ids[:most].tolist()

    return TreeInfo(
        tree=tree.number,
        n_nodes=tree.n_nodes,
        n_leaves=tree.n_leaves,
        depth=tree.depth,
        nodes=tree.nodes(tree.subtree(root, levels, most and SHOWN_NODES)),
        bootstrap_ids=listed(tree.bootstrap_ids),
        oob_ids=listed(left_out),
        n_draws=int(tree.model.trees.nodes.draws[tree.root]),
        n_oob=None if left_out is None else len(left_out),
        draws=None if counts is None else counts[listed_rows(tree.model.data)].tolist(),
    )


def show_path(tree: Tree, row: Floats, with_nodes: bool) -> ShownPath:
    (path,) = trace(tree.model, row, range(tree.number - 1, tree.number))
    if not with_nodes:
        return ShownPath(**vars(path), nodes=[])
    right = tree.model.trees.splits.right[tree.root :]
    children = [step.node + gap for step in path.path for gap in (1, int(right[step.node]))]
    return ShownPath(**vars(path), nodes=tree.nodes(sorted([0, *children])))
