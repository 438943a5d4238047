"""A tree's shape, from its pointers to right children."""

from forest_core.arrays import Integers
from forest_core.kernels.compiling import kernel


@kernel
def outline_tree(right: Integers, outline: Integers) -> None:
    """Fill the three rows of `outline`: parent, depth, and the position after the subtree."""
    parent, depth, end = outline[0], outline[1], outline[2]
    parent[0], depth[0], end[0] = -1, 0, len(end)
    for node in range(len(end)):
        if right[node]:
            left_child, right_child = node + 1, node + right[node]
            parent[left_child] = parent[right_child] = node
            depth[left_child] = depth[right_child] = depth[node] + 1
            end[left_child], end[right_child] = right_child, end[node]
