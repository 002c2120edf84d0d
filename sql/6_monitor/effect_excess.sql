-- One row per charted unit: its events as predicted with its own effect and each end of its interval, and with the
-- average unit's. `counted_` sums are over the cases that count towards priorities.
with scored as (
    select
        *,
        ln(greatest(risk, 1e-12) / greatest(1 - risk, 1e-12)) + mean as log_odds,
        1 / (1 + exp(-log_odds)) as average,
        1 / (1 + exp(-log_odds - effect)) - average as excess,
        1 / (1 + exp(-log_odds - effect_lower)) - average as excess_lower,
        1 / (1 + exp(-log_odds - effect_upper)) - average as excess_upper
    from recent_counts
    inner join recent_effects using (indicator, unit)
)

select
    indicator,
    unit,
    sum(cases)::bigint as cases,
    sum(events)::bigint as observed,
    sum((cases * risk)::decimal(38, 18))::double as expected,
    sum((cases * average)::decimal(38, 18))::double as average,
    sum((cases * excess)::decimal(38, 18))::double as excess,
    sum((cases * excess_lower)::decimal(38, 18))::double as excess_lower,
    sum((cases * excess_upper)::decimal(38, 18))::double as excess_upper,
    sum(counted)::bigint as counted_cases,
    sum((counted * excess)::decimal(38, 18))::double as counted_excess,
    sum((counted * excess_lower)::decimal(38, 18))::double as counted_excess_lower,
    sum((counted * excess_upper)::decimal(38, 18))::double as counted_excess_upper
from scored
group by all
