"""A model is kept from run to run once its baseline has closed."""

import pytest
from helpers import rows
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes


@pytest.fixture
def next_run():
    runs = [None]

    def run(records, toml=HEART_FAILURE + BASELINE_2020, refit=False):
        runs.append(Steps(toml, refit=refit, episodes=as_csv(records)).after(runs[-1], "fits"))
        return runs[-1]

    return run


def test_a_truncated_extract_does_not_cost_a_closed_baseline_its_model(next_run):
    records, model = episodes(1500), "select term, estimate from coefficients order by term"
    first = rows(next_run(records), model)
    next_run(records[:300])
    assert rows(next_run(records[100:]), model) == first


def test_a_closed_baseline_keeps_its_model_until_a_refit_or_a_new_definition(next_run):
    def built(*arguments, **options):
        results = next_run(*arguments, **options)
        changed = bool(rows(results, "from data_quality where kind = 'baseline_changed'"))
        return (*rows(results, "select cases, reused from models")[0], changed)

    records = episodes(1096)
    assert built(records[:300]) == (300, False, False)
    assert built(records[:400]) == (366, False, False)  # The baseline had not closed.
    assert built(records[6:]) == (366, True, True)
    assert built(records[6:], refit=True) == (360, False, False)
    assert built(records, HEART_FAILURE.replace("N17", "N17-N19") + BASELINE_2020) == (366, False, False)
