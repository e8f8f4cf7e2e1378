"""Rows of cells from delimited text, a workbook or a DataFrame."""

import csv
import io
from collections.abc import Callable, Iterator

import pandas as pd

from benchstitch.errors import DataError
from benchstitch.sources.archive import Archive, is_zip
from benchstitch.sources.limits import MAX_RESULTS, check_count
from benchstitch.sources.sheet import Headings, Row, Sheet, to_sheet
from benchstitch.tables import InputFile

FRAME_NAME = "the DataFrame"
_SEPARATORS = [",", ";", "\t", "|"]
_SNIFFED_CHARACTERS = 10_000


def is_workbook(file: InputFile) -> bool:
    return is_zip(file) and "xl/workbook.xml" in Archive(file).paths


def read_sheet(
    table: InputFile | pd.DataFrame, key_column: Headings, watch: Callable[[Sheet], None] | None = None
) -> Sheet:
    """A user's table, less its empty rows and any repeats of its header."""
    if isinstance(table, pd.DataFrame):
        sheet = to_sheet(FRAME_NAME, _frame_rows(table), key_column, watch)
    elif is_workbook(table):
        sheet = _workbook_sheet(table, key_column, watch)
    else:
        refuse_web_page(table)
        check_count(table.name, table.content.count(b"\n", 0, -1), MAX_RESULTS, "results (one a line)")
        sheet = to_sheet(table.name, _text_rows(table, separator=None), key_column, watch)
    return sheet.where((sheet.cells != "").any(axis=1) & (sheet.cells != sheet.header).any(axis=1))


def read_comma_sheet(file: InputFile, key_column: Headings) -> Sheet:
    """A CSV file that a program wrote, so that there is no dialect to find."""
    return to_sheet(file.name, _text_rows(file, separator=","), key_column)


def refuse_web_page(file: InputFile) -> None:
    if file.content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        raise DataError(
            f"{file.name} is a web page, not data; a server may have sent an error or a login page. "
            "Download the file itself."
        )


def _text_rows(file: InputFile, separator: str | None) -> Iterator[Row]:
    text = io.TextIOWrapper(io.BytesIO(file.content), encoding="utf-8-sig", newline="")
    try:
        if b"\0" in file.content:
            raise UnicodeError
        if separator is None:
            separator = _find_separator(text.read(_SNIFFED_CHARACTERS))
            text.seek(0)
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
        yield from reader
    except UnicodeError:
        raise DataError(f'{file.name} is not UTF-8 text. Save it as "CSV UTF-8" or as xlsx.') from None
    except csv.Error as error:
        raise DataError(
            f"{file.name}, line {reader.line_num}: a quote is left open or misplaced on or above this line "
            f"({error}). Close or remove it.".replace("\t", "tab")
        ) from None


def _find_separator(start: str) -> str:
    import clevercsv  # slow to import, and Epoch's zip has no need of it

    whole_lines = start.rpartition("\n")[0] or start
    dialect = clevercsv.Detector().detect(whole_lines, delimiters=_SEPARATORS)
    return str(dialect.delimiter) if dialect and dialect.delimiter else ","


def _workbook_sheet(file: InputFile, key_column: Headings, watch: Callable[[Sheet], None] | None) -> Sheet:
    raise NotImplementedError


def _frame_rows(frame: pd.DataFrame) -> Iterator[Row]:
    raise NotImplementedError
