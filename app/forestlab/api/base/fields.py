"""Field types that many replies share."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema


def array_schema(depth: int, kind: str | list[str] = "number") -> WithJsonSchema:
    """For a field that holds a numpy array, which is written without becoming a list first."""
    schema: dict[str, Any] = {"type": kind}
    for _ in range(depth):
        schema = {"type": "array", "items": schema}
    return WithJsonSchema(schema)


def about(description: str, *example: Any) -> Any:
    return Field(description=description, examples=list(example) or None)


Numbers = Annotated[Any, array_schema(1)]
Counts = Annotated[Any, array_schema(1, "integer")]
Matrix = Annotated[Any, array_schema(2)]
Cube = Annotated[Any, array_schema(3)]
# NaN in an array is written as null.
NumbersOrNulls = Annotated[Any, array_schema(1, ["number", "null"])]

Value = float | str | None
Label = bool | int | float | str
Echo = Annotated[
    dict[str, Any],
    about(
        "Every setting in force, including those that were left to their defaults.",
        {"dataset": "robot", "method": "forest", "n_trees": 5, "max_features": 1, "seed": 17},
    ),
]


@dataclass
class Problem:
    detail: Annotated[
        str, about("What is wrong.", "n_trees must be a whole number from 1 to 1,000.")
    ]
    field: Annotated[str | None, about("The parameter at fault, if there is one.", "n_trees")]
