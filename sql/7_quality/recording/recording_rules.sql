-- One row per measure of recording (a file of recording_measures) and kind of change that is looked for in it. The
-- thresholds keep small changes, which large hospitals always have, from being reported.
-- A stretch of months is compared with the hospital's other months. It runs `since` or `until` some month, or is `one
-- month`. The `whole` of a hospital's months is compared with the other hospitals instead. The stretch must be lower
-- (`side` -1), higher (1) or either (0), by the factor `least_ratio`. Its rate must also differ by `least_gap`, where
-- 0.1 is ten percentage points. A measure that is not listed gets the default.
with listed as (
    select * from (
        values
        ('default', ['since'], 0, 2, 0.1),
        ('numbers', ['since'], 0, 2, 0.2),
        ('listed_diagnoses', ['since'], 0, 2, 0.05),
        ('coding_depth', ['since'], 0, 1 / 0.7, 0.1),
        ('coding_depth', ['whole'], -1, 3, 0),
        ('principal_codes', ['since'], 0, 4, 0),
        ('deaths', ['whole'], -1, 10, 0),
        ('deaths_after_discharge', ['since', 'until'], -1, 2, 0),
        ('unregistered_deaths', ['since', 'until', 'one month', 'whole'], 1, 2, 0.15),
        ('linked_ids', ['since', 'until', 'whole'], -1, 3, 0),
        ('linked_id_forms', ['whole'], -1, 3, 0),
        ('returns_next_month', ['one month'], -1, 3, 0)
    ) as rules (listed_measure, stretches, side, least_ratio, least_gap)  -- noqa: AL05
)

select measure, unnest(stretches) as stretch, side, least_ratio, least_gap
from (select distinct measure from recorded_things) as measures
inner join listed
    on listed_measure = if(measure in (select known.listed_measure from listed as known), measure, 'default')
