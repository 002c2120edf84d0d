-- One row per indicator and step in working out the risk of the episode $episode_id. The first step is a reference
-- patient, whose odds are then multiplied by each variable's odds ratio in turn. The last risk equals vlad.expected.
with own as (
    select * from case_risks
    where episode_id = $episode_id
),

factors as (
    select indicator, 1 as stage, 'reference patient' as variable, centred_estimate as log_odds
    from own
    inner join model_terms using (indicator, model_id)
    where term = 'intercept'

    union all by name

    select
        indicator,
        2 as stage,
        variable,
        arg_min(term, length(term)) as term,
        arg_min(value, length(term)) as value,
        arg_min(median_value, length(term)) as median_value,
        sum(centred_estimate * centred_value order by term) as log_odds
    from own
    inner join risk_patterns using (indicator, risk_pattern)
    inner join model_terms using (indicator, model_id, term)
    group by indicator, variable

    union all by name

    -- A risk that came with the data has no terms.
    select indicator, 1 as stage, 'supplied risk' as variable, expected as supplied_risk
    from own
    anti join model_terms using (indicator, model_id)

    union all by name

    select indicator, 3 as stage, 'baseline effect' as variable, ln(own_past_odds_ratio) as log_odds
    from own
    where own_past_odds_ratio is not null
),

multiplied as (
    select
        *,
        row_number() over in_turn as step,
        exp(least(coalesce(sum(log_odds) over in_turn, 0), 700)) as odds,
        first(supplied_risk) over in_turn as supplied
    from factors
    window in_turn as (partition by indicator order by stage asc, abs(log_odds) desc, variable asc)
)

select
    indicator,
    step,
    variable,
    term,
    value,
    median_value,
    case when stage > 1 then exp(least(log_odds, 700)) end as odds_ratio,
    coalesce(supplied * odds / (1 + supplied * (odds - 1)), odds / (1 + odds)) as risk
from multiplied
order by indicator, step
