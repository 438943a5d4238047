"""Check your own forest code against the lab's, and name the first place where they part.

Your file needs the three functions that my_forest.py shows: bootstrap, grow_tree and predict.
"""

import math
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
from connection import connect, make_parser

Json = dict[str, Any]

# An even number of trees, so that some votes tie.
N_TREES = 4
CASES: list[tuple[str, Json, Json]] = [
    *(("robot", {}, {"seed": seed, "max_features": 1, "max_depth": 3}) for seed in (17, 42, 99)),
    ("xor", {"n_rows": 60}, {"seed": 1, "max_features": 2, "max_depth": 5}),
    ("blobs", {"n_rows": 60}, {"seed": 2, "max_features": 2, "max_depth": 4}),
]


def tree_differences(mine: Any, nodes: list[Json], at: int = 0) -> Iterator[str]:
    """Depth first, as trees grow: a later difference may only follow from an earlier one."""
    node, is_split = nodes[at], isinstance(mine, tuple | list)
    yours = f"splits feature {mine[0]} at {mine[1]}" if is_split else f"votes {mine}"
    place = f"node {at}, with class counts {node['class_counts']}: yours {yours}"
    if node["feature"] is None:
        if is_split or mine != node["vote"]:
            yield f"{place}, but it should vote {node['vote']}. {node['reason']}"
    elif is_split and mine[0] == node["feature"] and math.isclose(mine[1], node["threshold"]):
        yield from tree_differences(mine[2], nodes, node["left"])
        yield from tree_differences(mine[3], nodes, node["right"])
    else:
        yield (
            f"{place}, but it should split feature {node['feature']} at {node['threshold']}. "
            f"Its candidates are {node['candidates']}."
        )


def differences(
    api: httpx.Client, code: Json, name: str, data: Json, growth: Json
) -> Iterator[str]:
    listed = api.get(f"datasets/{name}", params=data).json()["rows"]
    rows, labels = [row["values"] for row in listed], [int(row["target"]) for row in listed]
    link = {"dataset": name, **data, **growth, "n_trees": N_TREES, "when_stuck": "stop"}
    trees, points = [], list(rows)
    for number in range(1, N_TREES + 1):
        theirs = api.get(f"trees/{number}", params=link).json()
        expected = [row - 1 for row in theirs["bootstrap_ids"]]
        drawn = list(code["bootstrap"](growth["seed"], number, len(rows)))
        if drawn != expected:
            yield f"tree {number}: you drew positions {drawn}, but the lab drew {expected}."
        trees.append(code["grow_tree"](rows, labels, tree=number, **growth))
        for difference in tree_differences(trees[-1], theirs["nodes"]):
            yield f"tree {number}, {difference}"
        # Points exactly on a threshold tell < from ≤.
        if (feature := theirs["nodes"][0]["feature"]) is not None:
            points += [[*row[:feature], trees[-1][1], *row[feature + 1 :]] for row in rows]
    decisions = api.post("predict", params=link, json={"points": points}).json()["predictions"]
    for point, decision in zip(points, decisions, strict=True):
        if (mine := code["predict"](trees, point)) != decision:
            yield f"at {point} you predict {mine}, but the lab predicts {decision}."


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("file", nargs="?", default=str(Path(__file__).with_name("my_forest.py")))
    options = parser.parse_args()
    code = runpy.run_path(options.file)
    if missing := {"bootstrap", "grow_tree", "predict"} - code.keys():
        sys.exit(f"{options.file} does not define {', '.join(sorted(missing))}.")
    with connect(options.url) as api:
        for name, data, growth in CASES:
            case = f"{name}, seed {growth['seed']}"
            if first := next(differences(api, code, name, data, growth), None):
                sys.exit(f"{case}: {first}")
            print(f"{case}: the same samples, trees and predictions.")


if __name__ == "__main__":
    main()
