import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from classical.data.spreadsheets import protect_cell

TEXTS = st.text("=+-@\"'&,;a1 ʃ", max_size=5).map(str.strip) | st.none()


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3))
def test_protected_cells_come_back_unchanged(load, rows):
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["one", "two", "outcome"])
    writer.writerows(map(protect_cell, [*row, "="]) for row in rows)
    data = load(file.getvalue())
    assert [data.context(row) for row in range(len(data))] == rows
    assert data.outcomes == ("=",)


@pytest.mark.parametrize("value", ["=", "-", "+a", "@", "=1+1", "-1+2"])
def test_formulas_are_disarmed(value):
    assert protect_cell(value) == f'="{value}"'


def test_long_text_is_cut_into_strings_that_excel_takes(load):
    value = "= a " * 100 + "b"
    assert max(map(len, protect_cell(value).split("&"))) < 255
    assert load(f"one\toutcome\n{protect_cell(value)}\tx\n").context(0) == (value,)


@pytest.mark.parametrize("cell", ["'=", "'+a", '="a"', '="+a"b'])
def test_other_cells_are_left_alone(load, cell):
    assert load(f"one,outcome\n{cell},x\n").context(0) == (cell,)
