"""Upload a table, see which of its columns a forest relies on, and delete the upload."""

from pathlib import Path

from connection import connect, make_parser


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("table", type=Path, help="a CSV file or a workbook")
    parser.add_argument("--target", help="the column to predict (default: the server's guess)")
    options = parser.parse_args()

    with connect(options.url) as api, options.table.open("rb") as file:
        form = {"target": options.target} if options.target else {}
        dataset = api.post("datasets", files={"file": file}, data=form).json()
        try:
            importance = api.get("importance", params={"dataset": dataset["id"]}).json()
        finally:
            token = {"X-Delete-Token": dataset["delete_token"]}
            api.delete(f"datasets/{dataset['id']}", headers=token)

    print(f"{dataset['n_rows']} training rows, predicting {dataset['target']}.", *dataset["notes"])
    names = [feature["name"] for feature in dataset["features"]]
    print("Share of the fall in impurity:")
    for share, name in sorted(zip(importance["impurity"], names, strict=True), reverse=True):
        print(f"{share:6.1%}  {name}")


if __name__ == "__main__":
    main()
