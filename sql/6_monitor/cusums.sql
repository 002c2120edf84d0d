-- One row per case and limit: the risk-adjusted CUSUM, C = max(0, previous C + O ln ρ - ln(1 + (ρ - 1) E)).
-- It signals at C >= h and shows that value; the next case starts from 0, h / 2 or C - h. The review window opens
-- after C was last zero or signalled. The rows are kept narrow, since a recursion does not spill to disk.
-- `odds_factor` moves the odds of E, and is 1 but in the charts that give alerts their pattern.
with recursive outcomes as materialized (
    select place, observed, expected from curves
),

every_series as (
    select series_id, odds_ratio, h, reset, head_start, first_place, 1 as odds_factor from series
    union all
    select series_id, odds_ratio, h, reset, head_start, first_place, odds_factor from pattern_series
),

walk as (
    select
        series_id,
        odds_ratio,
        h,
        odds_factor,
        (case reset when 'zero' then 0 when 'half' then 1 end)::tinyint as halves_kept,
        first_place - 1 as place,
        head_start * h as cusum,
        first_place as review_from
    from every_series

    union all

    select
        series_id,
        odds_ratio,
        h,
        odds_factor,
        halves_kept,
        outcomes.place,
        greatest(
            0,
            case when walk.cusum < h then walk.cusum else coalesce(halves_kept * h / 2, walk.cusum - h) end
            + (
                observed * ln(odds_ratio)
                - ln(1 + (odds_ratio - 1) * (expected * odds_factor / (1 + expected * (odds_factor - 1))))
            )
        ) as cusum,
        case when walk.cusum = 0 or walk.cusum >= h then outcomes.place else walk.review_from end as review_from
    from walk
    inner join outcomes on walk.place + 1 = outcomes.place
)

select series_id, place, cusum, case when cusum >= h then review_from end as review_from
from walk
where place >= walk.review_from
