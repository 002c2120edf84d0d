-- Each unit's crude rate and expected rate beside the other units', over the funnel's period.
select
    indicator,
    unit,
    observed / cases as rate,
    expected / cases as expected_rate,
    (sum(observed) over all_units - observed) / (sum(cases) over all_units - cases) as rate_elsewhere,
    (sum(expected) over all_units - expected) / (sum(cases) over all_units - cases) as expected_rate_elsewhere
from funnel
window all_units as (partition by indicator)
qualify sum(cases) over all_units > cases
