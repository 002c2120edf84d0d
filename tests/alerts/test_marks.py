"""A review that blames the data flags its alert."""

import pytest
from alert_helpers import LIMITS, Runs


def test_a_review_that_blames_the_data_marks_only_its_own_alert():
    runs, picture = Runs(), "XXXX" + "." * 40 + "XXX"
    runs.chart(picture)
    runs.review(1, "closed", "data")
    runs.chart(picture)
    assert runs.alerts("check_data_first") == [(True,), (False,)]


@pytest.mark.parametrize(
    ("next_review", "then"), [(("closed", ""), ("closed", False)), (("", "data"), ("reopened", True))], ids=str
)
def test_such_a_review_does_not_excuse_deaths_that_it_never_saw(next_review, then):
    runs, limits = Runs(), LIMITS.replace("3, h = 4", "1.5, h = 1.5")
    runs.chart("XXXXXX", limits)
    runs.review(1, "closed", "data")
    runs.chart("XXXXXX.", limits)
    assert runs.alerts("review_status, check_data_first") == [("closed", True)]
    runs.chart("XXXXXX.XXXXXX", limits)
    assert runs.alerts("review_status, check_data_first") == [("reopened", False)]
    runs.review(1, *next_review)
    runs.chart("XXXXXX.XXXXXX", limits)
    assert runs.alerts("review_status, check_data_first") == [then]
