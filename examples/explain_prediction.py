"""Ask a forest about one point, and print how each tree reached its vote."""

from connection import connect, make_parser


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("point", nargs="*", help="a value per feature (default: the dataset's)")
    parser.add_argument("--dataset", default="robot")
    options = parser.parse_args()

    with connect(options.url) as api:
        classes = api.get(f"datasets/{options.dataset}").json()["classes"]
        query = {"dataset": options.dataset, "point": options.point, "n_trees": 5}
        reply = api.get("predict", params=query).json()

    for tree in reply["trees"]:
        vote = classes[tree["vote"]] if classes else f"{tree['vote']:.4g}"
        path = "; ".join(step["text"] for step in tree["path"]) or "no question"
        print(f"Tree {tree['tree']}: {path} -> {vote}")
    print(f"The forest says {reply['label'] if classes else reply['prediction']}.")


if __name__ == "__main__":
    main()
