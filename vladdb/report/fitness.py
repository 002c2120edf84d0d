"""Whether a risk model is fit for use, in plain sentences, by thresholds that they state."""

from vladdb.results.records import Row

LEAST_AUC = 0.65
SLOPES = 0.8, 1.25
MOST_INTERCEPT = 0.2
LEAST_EVENTS_PER_TERM = 10
THRESHOLDS = (
    f"A model is called fit for use if its AUC is at least {LEAST_AUC} and its calibration slope is from {SLOPES[0]} "
    f"to {SLOPES[1]}, on patients that it was not fitted to, and if its calibration intercept on those is within "
    f"{MOST_INTERCEPT} of 0. These thresholds are this project's."
)


def verdict(validation: list[Row], fits: list[Row], is_fitted_here: bool, models: list[Row]) -> tuple[bool | None, str]:
    """Whether it is fit, or None if that is untested, and why."""
    is_fit, words = _as_a_whole(validation, fits, is_fitted_here)
    if not poor(models):
        return is_fit, words
    whole = "All diagnoses together, this model meets the thresholds." if is_fit else words
    return False, (
        f"{whole} Use {len(poor(models))} of its {len(models)} diagnosis groups with caution: their own models tell "
        f"patients apart poorly (AUC under {LEAST_AUC})."
    )


def poor(models: list[Row]) -> list[Row]:
    """The models of diagnosis groups that miss a threshold. Only their AUC is known."""
    return [model for model in models if _faults(model)]


def _as_a_whole(validation: list[Row], fits: list[Row], is_fitted_here: bool) -> tuple[bool | None, str]:
    tests = {}
    if validation:
        tests["in the bootstrap"] = {row["measure"]: row["corrected"] for row in validation}
    as_scored = {fit["period"]: fit for fit in fits if not fit["refitted"]}
    if later := as_scored.get("monitored") or (not is_fitted_here and as_scored.get("baseline")):
        tests["in the monitored period"] = later
    tests = {where: figures for where, figures in tests.items() if figures["auc"] is not None}
    if not tests:
        return None, "This model has been tested only on the patients that it was fitted to, which flatters it."
    if faults := [f"{where}, {fault}" for where, figures in tests.items() for fault in _faults(figures)]:
        return False, f"Use this model with caution: {'; '.join(faults)}."
    return True, f"This model is fit for use. It meets the thresholds {' and '.join(tests)}."


def _faults(figures: Row) -> list[str]:
    """Each figure is judged as it is printed, or one printed figure could get either verdict."""
    places = {"auc": 3, "calibration_slope": 2, "calibration_intercept": 2}
    auc, slope, intercept = (figures.get(name) and round(figures[name], places[name]) for name in places)
    faults = []
    if auc is not None and auc < LEAST_AUC:
        faults.append(f"it tells patients apart poorly (AUC {auc:.3f})")
    if slope is not None and not SLOPES[0] <= slope <= SLOPES[1]:
        faults.append(f"its risks are too {'extreme' if slope < 1 else 'alike'} (slope {slope:.2f})")
    if intercept is not None and abs(intercept) > MOST_INTERCEPT:
        faults.append(f"it expects too {'few' if intercept > 0 else 'many'} events (intercept {intercept:.2f})")
    return faults


def too_few_events(models: list[Row]) -> str | None:
    """`models` are those of one window, each with its number of `terms`."""
    fitted = [model for model in models if model["method"] in ("maximum_likelihood", "firth") and model["terms"]]
    each = [min(model["events"], model["cases"] - model["events"]) / model["terms"] for model in fitted]
    few = [events for events in each if events < LEAST_EVENTS_PER_TERM]
    if not few:
        return None
    which = f"It has {few[0]:.1f}" if len(models) == 1 else f"{len(few)} of its {len(models)} models have too few"
    return f"{which} events per term. With fewer than {LEAST_EVENTS_PER_TERM}, single patients' risks are imprecise."
