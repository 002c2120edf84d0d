-- Helps a reviewer to see whether an alert could come from a change in recording or in patients. There is one row per
-- active alert and measure, such as mean age. It gives the measure among the alert's cases (`in_window`), the same
-- unit's earlier cases (`own_past`) and other units' cases on the same dates. Below, `side` names these sets.
with measures (measure, listed, label, is_share, least_gap, least_ratio) as (
    -- `listed` is the display order. A difference is large if it exceeds both `least_gap`, in the measure's own units,
    -- and `least_ratio` times the value that it is compared with.
    values
    ('coding_depth', 1, 'Secondary diagnoses per case', false, 0, 0.25),
    ('transfers_out', 2, 'Episodes transferred out', true, 0.05, 0),
    ('short_stays', 3, 'Stays of a day or less', true, 0.05, 0),
    ('principal_code', 4, 'Cases coded ', true, 0.15, 0),
    ('palliative_codes', 5, 'Cases coded for palliative care', true, 0.01, 0.25),
    ('symptom_codes', 6, 'Cases with a symptom as principal diagnosis', true, 0.03, 0.25),
    ('expected_risk', 7, 'Mean risk from age and illness', true, 0, 0.2),
    ('age', 8, 'Mean age', false, 3, 0)
),

sums as (
    select alert_id, side, measure, '' as code, n, total, squares from context_sums
    union all
    -- Add the share of cases with one principal diagnosis code. The row for coding_depth supplies `n`, the case count.
    select alert_id, side, 'principal_code' as measure, principal_code as code, n, codes.total, codes.total as squares
    from context_codes as codes
    inner join context_sums using (alert_id, side)
    where measure = 'coding_depth'
),

comparators as (
    select alert_id, measure, side, n, total, squares from sums
    where side <> 'window'
),

compared as (
    select
        alert_id,
        measure,
        listed,
        label || code as label,
        is_share,
        comparators.side,
        own.total / own.n as in_window,
        comparators.total / nullif(comparators.n, 0) as comparator,
        (own.squares + comparators.squares) / (own.n + comparators.n)
        - ((own.total + comparators.total) / (own.n + comparators.n)) ^ 2 as pooled_variance,
        case
            when
                -- The difference must be large, and significant in a z-test. 6.635 is the 1% point of z squared.
                abs(in_window - comparator) > greatest(least_gap, least_ratio * comparator)
                and (in_window - comparator) ^ 2 > 6.635 * pooled_variance * (1 / own.n + 1 / comparators.n)
                then sign(in_window - comparator)
        end as departure
    from sums as own
    inner join comparators using (alert_id, measure)
    inner join measures using (measure)
    where own.side = 'window' and own.n > 0
),

-- Decide which differences could distort the chart. A change from the unit's earlier transfers, short stays or
-- principal codes can do so in either direction. So can the number of secondary diagnoses, if the outcome is itself a
-- diagnosis. Otherwise, fewer of them make patients look healthier and results look worse, if the risk model uses
-- comorbidities.
judged as (
    select
        compared.*,
        case
            when measure in ('transfers_out', 'short_stays', 'principal_code', 'symptom_codes') then side = 'earlier'
            when measure <> 'coding_depth' then false
            when outcome_kind = 'diagnosis' then true
            else
                departure = if(direction = 'worse', -1, 1)
                and coalesce(parent_indicator, indicator) in (
                    select indicator from risk_variables
                    where kind in ('comorbidity', 'index')
                )
        end as distorts_chart
    from compared
    inner join active_alerts using (alert_id)
    inner join indicators using (indicator)
    where
        -- Leave out the measures that need secondary diagnoses if none are recorded.
        measure not in ('coding_depth', 'palliative_codes')
        or exists (
            select 1 from context_days
            where codes > 0
        )
)

select
    alert_id,
    measure,
    label,
    is_share,
    in_window,
    max(comparator) filter (where side = 'earlier') as own_past,
    max(comparator) filter (where side = 'others') as other_units,
    bool_or(departure is not null) as differs,
    bool_or(departure is not null and distorts_chart) as could_explain,
    any_value(active_alerts.indicator) as indicator,
    any_value(active_alerts.unit) as unit
from judged
inner join active_alerts using (alert_id)
group by alert_id, measure, listed, label, is_share, in_window
order by alert_id, listed
