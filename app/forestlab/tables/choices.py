"""What an uploader can decide about a table. Whatever is left out is guessed."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from forest_core.data.dataset import Task

Separator = Literal["comma", "semicolon", "tab", "pipe", "space"]
DecimalMark = Literal["point", "comma"]
ColumnKind = Literal["number", "category"]
Role = Literal["target", "feature", "group", "unused"]


class Choices(BaseModel):
    """A column is named as in the preview, or by its position from 1."""

    model_config = ConfigDict(extra="forbid")

    target: str | None = Field(None, description="The column to predict.")
    task: Task | None = Field(None, description="Whether the target holds classes or amounts.")
    columns: list[str] = Field([], description="The columns to use as features, one per field.")
    number_columns: list[str] = Field([], description="Columns to read as numbers.")
    category_columns: list[str] = Field([], description="Columns to read as categories.")
    group: str | None = Field(
        None, description="Rows with the same value here stay on one side of the test split."
    )
    test_share: float | None = Field(
        None, ge=0, le=0.9, description="The share of rows held out: 0.2, or 0 for a tiny table."
    )
    header_row: int | None = Field(
        None, ge=0, description="The row of column names, from 1; 0 if there is none."
    )
    sheet: str | None = Field(None, description="A workbook's sheet, by name.")
    separator: Separator | None = Field(None, description="What divides the cells of a text file.")
    decimal: DecimalMark | None = Field(None, description="The decimal mark in numbers.")
    encoding: str | None = Field(
        None, max_length=40, description="A text file's encoding, such as cp1251 or shift_jis."
    )

    @field_validator("columns", "number_columns", "category_columns")
    @classmethod
    def _drop_blanks(cls, names: list[str]) -> list[str]:
        """A form sends a field that was left empty as one blank."""
        return [name for name in names if name]
