import io

import openpyxl
import pytest

from forestlab.limits import Limits
from forestlab.tables.choices import Choices
from forestlab.tables.dataset import build_datasets
from forestlab.tables.roles import choose_roles
from forestlab.tables.table import read_table


@pytest.fixture
def read():
    """The dataset made from a file. No row is held out unless the test asks for it."""

    def read(content, limits=None, **choices):
        data = content.encode() if isinstance(content, str) else content
        chosen, limits = Choices(**{"test_share": 0} | choices), limits or Limits()
        table = read_table(data, chosen, limits)
        return build_datasets(table, choose_roles(table, chosen, limits), limits)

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
