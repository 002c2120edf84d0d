-- One row per model that scores cases. The latest are those of the last baseline, or of the last rolling month.
with dropped as (
    select indicator, model_id, string_agg(format('{} ({})', term, status), ', ' order by term) as dropped_terms
    from fitted_terms
    where status not in ('fitted', 'reference')
    group by all
),

scoring as (
    select
        *,
        -- Until the data passes the baseline, the baseline's cases are all that its model scores.
        if(monitor_from <= monitor_to, greatest(applied_from, monitor_from), applied_from) as scores_from
    from fit_windows
    inner join indicator_dates using (indicator)
    where purpose = 'score'
)

select
    indicator,
    model_id,
    fitted_from,
    fitted_to,
    scores_from,
    applied_to as scores_to,
    method,
    cases,
    events,
    dropped_terms,
    reused,
    diagnosis_group,
    rank() over (partition by indicator order by fitted_to desc) = 1 as is_latest
from scoring
inner join fits using (indicator, model_id)
left join dropped using (indicator, model_id)
semi join applied_counts using (indicator, window_id)
anti join variations using (indicator)
where method is not null
