-- One row per active alert and measure, which compares its review window with the same unit's earlier cases and with
-- the other units. A measure `differs` if the difference is large (see `measures`) and significant at 1%. Fewer
-- secondary diagnoses make patients look healthier, and so outcomes look worse. A change in transfers, short stays or
-- principal codes can distort a chart in either direction.
with measures (measure, listed, label, is_share, least_gap, least_ratio) as (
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
    select alert_id, side, 'principal_code' as measure, principal_code as code, n, codes.total, codes.total as squares
    from context_codes as codes
    inner join context_sums using (alert_id, side)
    where measure = 'coding_depth'
),

rivals as (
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
        rivals.side,
        own.total / own.n as in_window,
        rivals.total / nullif(rivals.n, 0) as rival,
        (own.squares + rivals.squares) / (own.n + rivals.n) - ((own.total + rivals.total) / (own.n + rivals.n)) ^ 2
            as pooled_variance,
        case
            when
                abs(in_window - rival) > greatest(least_gap, least_ratio * rival)
                and (in_window - rival) ^ 2 > 6.635 * pooled_variance * (1 / own.n + 1 / rivals.n)
                then sign(in_window - rival)
        end as departure
    from sums as own
    inner join rivals using (alert_id, measure)
    inner join measures using (measure)
    where own.side = 'window' and own.n > 0
),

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
    max(rival) filter (where side = 'earlier') as own_past,
    max(rival) filter (where side = 'others') as other_units,
    bool_or(departure is not null) as differs,
    bool_or(departure is not null and distorts_chart) as could_explain,
    any_value(active_alerts.indicator) as indicator,
    any_value(active_alerts.unit) as unit
from judged
inner join active_alerts using (alert_id)
group by alert_id, measure, listed, label, is_share, in_window
order by alert_id, listed
