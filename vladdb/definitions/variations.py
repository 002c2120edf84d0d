"""Sensitivity checks. Each is one more indicator, whose rows are published only in `sensitivity`."""

from vladdb.definitions.schema import Indicator

REFITTED = "refitted"


def variations(indicator: Indicator) -> dict[str, Indicator]:
    """The variations that would change something."""
    if not (indicator.monitor.sensitivity and indicator.monitor.enabled):
        return {}
    monitor = indicator.monitor.model_copy(update={"by_group": False, "breakdowns": []})
    base = indicator.model_copy(update={"profile": None, "monitor": monitor})
    cohort, risk = base.cohort, base.risk
    changes: dict[str, dict[str, object]] = {
        "transfers_kept": {
            "cohort": cohort.model_copy(
                update={"exclude": [flag for flag in cohort.exclude if flag not in ("transfer_in", "transfer_out")]}
            )
        },
        "no_minimum_stay": {
            "cohort": cohort.model_copy(
                update={"min_stay_if_survived": None, "stay_days": cohort.stay_days and [0, cohort.stay_days[1]]}
            )
        },
    }
    if not risk.coefficients:
        coded = {*risk.comorbidities, *risk.indexes}
        without: dict[str, object] = {"comorbidities": {}, **dict.fromkeys(risk.indexes, False)}
        without["interactions"] = [pair for pair in risk.interactions if coded.isdisjoint(pair)]
        changes["no_comorbidities"] = {"risk": risk.model_copy(update=without)}
    varied = {name: base.model_copy(update=change) for name, change in changes.items()}
    found = {name: variation for name, variation in varied.items() if variation != base}
    if base.baseline and not risk.expected and (risk.recalibrate or not risk.coefficients):
        found[REFITTED] = base  # The definition is the same; fit_periods.sql moves its model.
    return found
