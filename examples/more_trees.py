"""Score ever larger forests on the XOR test rows, with one batch prediction each."""

from connection import connect, make_parser


def main() -> None:
    options = make_parser(__doc__).parse_args()
    with connect(options.url) as api:
        rows = api.get("datasets/xor").json()["test_rows"]
        body = {"points": [row["values"] for row in rows]}
        print("trees  accuracy")
        for n_trees in (1, 3, 10, 30, 100, 300):
            reply = api.post("predict", params={"dataset": "xor", "n_trees": n_trees}, json=body)
            pairs = zip(reply.json()["predictions"], rows, strict=True)
            accuracy = sum(predicted == row["target"] for predicted, row in pairs) / len(rows)
            print(f"{n_trees:5}  {accuracy:.3f}")


if __name__ == "__main__":
    main()
