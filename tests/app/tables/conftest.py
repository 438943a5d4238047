import io

import openpyxl
import pytest
from fastapi import UploadFile

from forestlab.api.base.intake import make_dataset
from forestlab.api.schemas.uploads import UploadForm
from forestlab.server.config import Config


@pytest.fixture
def read():
    """The dataset made from a file. No row is held out unless the test asks for it."""

    def read(content, config=None, **choices):
        data = content.encode() if isinstance(content, str) else content
        file = UploadFile(io.BytesIO(data), filename="table.csv")
        form = UploadForm(file=file, **{"test_share": 0} | choices)
        return make_dataset(form, config or Config())

    return read


@pytest.fixture
def workbook():
    """An xlsx file from sheets, each a list of rows or a mapping of addresses to values."""

    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, content in sheets.items():
            sheet = book.create_sheet(name)
            if isinstance(content, dict):
                for address, value in content.items():
                    sheet[address] = value
            else:
                for row in content:
                    sheet.append(row)
        buffer = io.BytesIO()
        book.save(buffer)
        return buffer.getvalue()

    return workbook
