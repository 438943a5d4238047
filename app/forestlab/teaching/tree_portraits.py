"""A trained tree, drawn as a plant: a fork for each split and a leaf for each leaf."""

import math
from dataclasses import dataclass

from forest_core.trees.tree import Tree

# A fork's angle in radians, shared out so that the heavier branch bends less.
OPENING = 1.05
# How much of its parent's lean a branch keeps. Below 1, long lines of splits turn upward.
LEAN_KEPT = 0.86
MARGIN = 8


@dataclass(frozen=True)
class Portrait:
    """The root stands at (0, 0), and y falls towards the crown, as in SVG."""

    branches: list[tuple[float, float, float, float, float]]  # x, y, then x, y, then width
    leaves: list[tuple[float, float, float, int]]  # x, y, radius, class
    box: tuple[int, int, int, int]  # left, top, width, height


def draw_tree(tree: Tree) -> Portrait:
    """Branches are thicker and longer, and leaves larger, the more draws they hold."""
    nodes = tree.nodes()
    branches, leaves = [], []
    # A parent comes before its children, so each node finds its foot and lean here.
    starts = {0: (0.0, 0.0, 0.0)}
    for node in nodes:
        x, y, lean = starts[node.node]
        share = node.draws / nodes[0].draws
        length = 9 + 40 * share**0.5
        tip = x + length * math.sin(lean), y - length * math.cos(lean)
        branches.append((x, y, *tip, 0.3 + 8 * share**0.65))
        if node.left is None or node.right is None:
            leaves.append((*tip, 2 + 14 * share**0.5, int(node.vote)))
            continue
        for child, side in ((node.left, -1), (node.right, 1)):
            bend = OPENING * (1.1 - nodes[child].draws / node.draws)
            starts[child] = (*tip, LEAN_KEPT * lean + side * bend)
    left = math.floor(min(x - radius for x, _, radius, _ in leaves)) - MARGIN
    right = math.ceil(max(x + radius for x, _, radius, _ in leaves)) + MARGIN
    top = math.floor(min(y - radius for _, y, radius, _ in leaves)) - MARGIN
    return Portrait(branches, leaves, (left, top, right - left, -top))
