"""The forms and replies of the upload routes."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import UploadFile
from pydantic import BaseModel, Field

from forestlab.api.base.fields import Label, Problem, Value, about
from forestlab.api.schemas.datasets import DatasetReply
from forestlab.tables.choices import Choices, ColumnKind, Role


class UploadForm(Choices):
    file: UploadFile = Field(description="A CSV, TSV or xlsx file.")
    title: str | None = Field(None, max_length=100, description="By default, the file's name.")


@dataclass
class UploadReply(DatasetReply):
    delete_token: Annotated[
        str, about("Deletes this upload. It is given only once.", "5f2b9c0e7a41d3b8...")
    ]


class ColumnPreview(BaseModel):
    name: str = Field(examples=["island"])
    kind: ColumnKind = Field(examples=["category"])
    role: Role = Field(examples=["feature"])
    reason: str | None = Field(description="Why it is unused.", examples=["looks like an ID"])
    n_missing: int = Field(examples=[0])
    n_distinct: int = Field(examples=[3])
    range: tuple[float, float] | None = Field(description="Of numbers.", examples=[None])
    categories: list[str] | None = Field(
        description="The first few, in order.", examples=[["Biscoe", "Dream", "Torgersen"]]
    )


class RowPreview(BaseModel):
    row: int = Field(description="Its number in the file, from 1.", examples=[2])
    values: list[Value] = Field(examples=[["Torgersen", 39.1, None]])


class Preview(BaseModel):
    title: str = Field(examples=["penguins"])
    n_rows: int = Field(description="Rows of data, with or without a target.", examples=[344])
    n_train_rows: int | None = Field(examples=[275])
    n_test_rows: int | None = Field(examples=[69])
    classes: list[Label] | None = Field(examples=[["Adelie", "Gentoo"]])
    columns: list[ColumnPreview]
    rows: list[RowPreview] = Field(description="The first rows of data, as they were understood.")
    top_rows: list[RowPreview] = Field(
        description="The top of the file as text, for choosing the header row."
    )
    choices: Choices = Field(description="The choices in force, guesses included.")
    sheets: list[str] = Field(description="A workbook's sheets.", examples=[[]])
    notes: list[str] = Field(examples=[["Took “species” as the target."]])
    problem: Problem | None = Field(description="Why an upload with these choices would fail.")


class LimitsReply(BaseModel):
    uploads: bool = Field(description="Whether this server takes uploads.", examples=[True])
    max_upload_mb: float = Field(description="1 MB is 2^20 bytes.", examples=[50])
    max_unpacked_mb: float = Field(description="Of a workbook, unpacked.", examples=[500])
    max_rows: int = Field(examples=[200_000])
    max_columns: int = Field(examples=[500])
    max_cells: int = Field(examples=[26_214_400])
    max_classes: int = Field(examples=[50])
    max_categories: int = Field(description="In one column.", examples=[1024])
