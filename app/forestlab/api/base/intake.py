"""An uploaded table, made into a dataset or into a preview of one."""

from pathlib import PureWindowsPath

import numpy as np

from forest_core.errors import ForestError
from forest_core.wording import shorten
from forestlab.api.base.fields import Problem, Value
from forestlab.api.base.stored_dataset import StoredDataset, dump_dataset
from forestlab.api.schemas.uploads import ColumnPreview, Preview, RowPreview, UploadForm
from forestlab.limits import Limits
from forestlab.tables.arrow import release_memory
from forestlab.tables.build import Selection, build_dataset, select_rows
from forestlab.tables.choices import Choices
from forestlab.tables.columns import Column
from forestlab.tables.layout import rows_at
from forestlab.tables.plan import Plan, make_plan
from forestlab.tables.reading import Table, read_table

PREVIEW_ROWS = 20
PREVIEW_CATEGORIES = 12


def make_dataset(form: UploadForm, config: Limits) -> StoredDataset:
    table = read_table(form.file.file.read(), form, config)
    plan = make_plan(table, form, config)
    selection = select_rows(table, plan, config)
    train = build_dataset(plan, selection, selection.train)
    test = build_dataset(plan, selection, selection.test) if len(selection.test) else None
    return StoredDataset(_title(form), train, test, selection.notes)


def make_payload(form: UploadForm, config: Limits) -> bytes:
    stored = make_dataset(form, config)
    release_memory()
    return dump_dataset(stored)


def make_preview(form: UploadForm, config: Limits) -> Preview:
    """Whenever the table can be read there is a preview, so that a bad choice can be mended."""
    table = read_table(form.file.file.read(), form, config)
    plan: Plan | None = None
    selection: Selection | None = None
    problem = None
    try:
        plan = make_plan(table, form, config)
        selection = select_rows(table, plan, config)
    except ForestError as error:
        problem = Problem(detail=str(error), field=error.field)
    # The choices may name a column that is gone, as after a change of header row.
    plan = plan or make_plan(table, Choices(), config)
    records = table.grid.records
    top = np.arange(min(PREVIEW_ROWS, len(records.lengths)))
    return Preview(
        title=_title(form),
        n_rows=table.n_rows,
        n_train_rows=len(selection.train) if selection else None,
        n_test_rows=len(selection.test) if selection else None,
        classes=list(selection.classes) if selection and selection.classes else None,
        columns=[_describe(column, plan) for column in table.columns],
        rows=[
            RowPreview(row=number, values=[_brief(column.shown(at)) for column in table.columns])
            for at, number in enumerate(table.layout.row_numbers[:PREVIEW_ROWS].tolist())
        ],
        top_rows=[
            RowPreview(row=number, values=[shorten(cell) for cell in row])
            for number, row in zip(records.row_numbers[top], rows_at(records, top), strict=True)
            if any(row)
        ],
        choices=_in_force(form, table, plan),
        sheets=list(table.grid.sheets),
        notes=list(selection.notes if selection else table.notes + plan.notes),
        problem=problem,
    )


def _title(form: UploadForm) -> str:
    title = form.title or PureWindowsPath(form.file.filename or "").stem
    return " ".join(title.split())[:100] or "Your data"


def _brief(value: Value) -> Value:
    return shorten(value) if isinstance(value, str) else value


def _describe(column: Column, plan: Plan) -> ColumnPreview:
    has_range = column.kind == "number" and column.n_present
    first_categories = (column.categories or ())[:PREVIEW_CATEGORIES]
    return ColumnPreview(
        name=column.name,
        kind=column.kind,
        role=plan.role(column),
        reason=plan.left_out.get(column.name),
        n_missing=column.n_missing,
        n_distinct=column.n_distinct,
        range=(np.nanmin(column.values), np.nanmax(column.values)) if has_range else None,
        categories=[shorten(text) for text in first_categories] or None,
    )


def _in_force(form: UploadForm, table: Table, plan: Plan) -> Choices:
    """Sent back as a form, these give the same dataset."""
    return Choices(
        target=plan.target.name,
        task=plan.task,
        columns=[column.name for column in plan.features],
        number_columns=form.number_columns,
        category_columns=form.category_columns,
        group=plan.group.name if plan.group else None,
        test_share=plan.test_share,
        header_row=table.layout.header_row,
        sheet=table.grid.sheet,
        separator=table.grid.separator,
        decimal=form.decimal,
        encoding=table.grid.encoding,
    )
