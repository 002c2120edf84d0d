"""The macros work in a plain DuckDB, as an analyst would call them."""

from datetime import date

import duckdb
import pytest

from vladdb.paths import MACROS

DAY = date(2020, 3, 5)


@pytest.mark.parametrize(
    ("file", "call", "expected"),
    [
        ("text", "as_name(' NA '), as_label(' NA '), as_patient_id(as_label('12.0'))", ("NA", None, "12")),
        ("flags_and_sex", "as_flag(' Yes '), as_sex('Woman'), is_unknown_sex('9')", (True, "female", True)),
        ("numbers", "as_number('1.234,5', ','), as_number('1,234', null), if_risk(1.5)", (1234.5, None, None)),
        ("dates", "as_date('5 March 2020', null, null), as_date('3/5/2020', '%m/%d/%Y', null)", (DAY, DAY)),
        ("dates", "as_formatted_date('2020-05-03', '%Y-%d-%m', null), as_date('epoch', null, null)", (DAY, None)),
        ("codes", "count_codes('I21.0;E119 I10'), unless_principal('I21 ', 'I21')", (3, None)),
    ],
)
def test_a_file_needs_only_the_text_macros(file, call, expected):
    with duckdb.connect() as shell:
        for name in dict.fromkeys(["text", file]):
            shell.execute((MACROS / f"{name}.sql").read_text(encoding="utf-8"))
        assert shell.execute(f"select {call}").fetchall() == [expected]
