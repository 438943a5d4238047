"""A tree's shape, from its pointers to right children."""

from forest_core.arrays import Integers
from forest_core.kernels.jit import kernel


@kernel
def outline_tree(right: Integers, outline: Integers) -> None:
    """Fill the three rows of `outline`: parent, depth, and the position after the subtree."""
    parent, depth, end = outline[0], outline[1], outline[2]
    parent[0], depth[0], end[0] = -1, 0, len(right)
    for node in range(len(right)):
        if right[node]:
            left_child, right_child = node + 1, node + right[node]
            parent[left_child] = parent[right_child] = node
            depth[left_child] = depth[right_child] = depth[node] + 1
            end[left_child], end[right_child] = right_child, end[node]


@kernel
def measure_depths(
    right: Integers, first_node: Integers, outline: Integers, depths: Integers
) -> None:
    """`outline` is scratch, with room for the largest tree."""
    for tree in range(len(depths)):
        nodes = right[first_node[tree] : first_node[tree + 1]]
        outline_tree(nodes, outline)
        deepest = 0
        for node in range(len(nodes)):
            deepest = max(deepest, outline[1, node])
        depths[tree] = deepest


@kernel
def list_ancestors(
    right: Integers, roots: Integers, nodes: Integers, lengths: Integers, ancestors: Integers
) -> None:
    """Count the nodes above each of `nodes`, and list as many as `ancestors` has room for."""
    count = 0
    for index in range(len(nodes)):
        node, lengths[index] = roots[index], 0
        while node != nodes[index]:
            if count < len(ancestors):
                ancestors[count] = node
            count += 1
            lengths[index] += 1
            node += 1 if nodes[index] < node + right[node] else right[node]
