-- One row per indicator, hospital, month and three-character principal code (`level`), with its number of stays
-- (`total`). A hospital that starts to choose another code for the same patients changes their expected deaths, so
-- recording_changes tests these counts for a change.
-- A code is tested at a hospital (`is_watched`) if it has at least ten events there, and a twentieth of the hospital's
-- events. A code that looks like an epidemic is not tested, because an epidemic reaches each hospital in its own time.
-- Empty unless an indicator uses: risk.by_diagnosis.
with counted as (
    select
        indicator,
        unit,
        month,
        left(principal_code, 3) as level,
        count(*) as total,
        count(events.case_key) as code_events
    -- These are the stays with the indicator's diagnosis, before any exclusion.
    from recorded_candidates
    -- Keep the indicators that have a risk model for each diagnosis group.
    semi join code_classes using (indicator)
    left join events using (case_key)
    where principal_code is not null
    group by all
),

codes_that_matter as (
    select indicator, unit, level from counted
    group by indicator, unit, level
    qualify sum(code_events) >= greatest(10, sum(sum(code_events)) over (partition by indicator, unit) / 20)
),

-- Each code's share of the month's stays at all hospitals, which shows the rise and fall of an epidemic.
shares as (
    select indicator, month, level, sum(total) / sum(sum(total)) over (partition by indicator, month) as share
    from counted
    group by indicator, month, level
),

watched as (
    select indicator, level, list(distinct unit) as units
    from codes_that_matter
    inner join shares using (indicator, level)
    cross join extract_span
    group by indicator, level
    -- An epidemic's code matters at five or more hospitals, and in the extract's first or last month its share of all
    -- stays is at most a tenth of its peak.
    having
        len(units) < 5
        or max(share) < 10 * least(
            max(if(month = date_trunc('month', covered_from), share, 0)),
            max(if(month = date_trunc('month', covered_to), share, 0))
        )
)

select
    counted.* exclude (code_events),
    'principal_diagnosis' as column_name,
    list_contains(units, unit) as is_watched
from counted
inner join watched using (indicator, level)
