"""Field types that many replies share.

A reply is a TypedDict, so mypy checks that every field is sent, and one reply can extend another.
"""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, GetPydanticSchema


def about(description: str, *example: Any) -> Any:
    return Field(description=description, examples=list(example) or None)


def sent_as(json_type: Any) -> GetPydanticSchema:
    """Document a field by the JSON that it becomes. Arrays are written without becoming lists."""
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(json_type))


Numbers = Annotated[Any, sent_as(list[float])]
Counts = Annotated[Any, sent_as(list[int])]
Flags = Annotated[Any, sent_as(list[bool])]
Matrix = Annotated[Any, sent_as(list[list[float]])]
CountMatrix = Annotated[Any, sent_as(list[list[int]])]
# NaN is written as null.
NumbersOrNulls = Annotated[Any, sent_as(list[float | None])]

Value = float | str | None
Label = bool | int | float | str
Point = Annotated[list[Value], about("The point as it was understood.", [5, 5])]
Notes = Annotated[list[str], about("What to know before trusting these figures.", [])]


@dataclass
class Problem:
    detail: Annotated[
        str, about("What is wrong.", "n_trees must be a whole number from 1 to 1,000.")
    ]
    field: Annotated[str | None, about("The parameter at fault, if there is one.", "n_trees")]
