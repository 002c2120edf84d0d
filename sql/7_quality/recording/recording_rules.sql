-- Says which changes in recording to look for, and how large they must be, so that the small changes that large
-- hospitals always have are not reported. Later steps apply the rules. There is one row per measure (a kind of monthly
-- count, from one file of recording_measures.parts) and kind of run of months (`stretch`).
with rules_by_measure as (
    -- The columns are:
    -- 1. The measure. One that is not named here takes the default.
    -- 2. The runs to test. `since` or `until` some month, and `one month`, are compared with the hospital's other
    -- months. The `whole` of its months is compared with the other hospitals.
    -- 3. `side`: whether the run's rate must be lower (-1), higher (1) or either (0).
    -- 4. `least_ratio`: the smallest factor between the two rates. 1 / 0.7 is a fall of 30%.
    -- 5. `least_gap`: the smallest difference between them. For a share, 0.1 is ten percentage points.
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
inner join rules_by_measure
    on listed_measure = if(measure in (select known.listed_measure from rules_by_measure as known), measure, 'default')
