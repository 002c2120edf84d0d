-- One row per case and limit: the risk-adjusted CUSUM, C = max(0, previous C + O ln ρ - ln(1 + (ρ - 1) E)). It signals
-- at C >= h and shows that value; the next case starts from 0, h / 2 or C - h. Each segment begins at the head start.
-- The review window opens after C was last zero or signalled. The rows are kept narrow, since a recursion does not
-- spill to disk. The function vlad_chart runs this query too, so it avoids if(), and its arguments' bare names.
with recursive outcomes as materialized (
    select chart_id, case_number, opens_segment, observed::tinyint as observed, expected from cusum_cases
),

walk as (
    select
        series_id,
        chart_id,
        series.odds_ratio,
        series.h,
        series.head_start,
        (case series.reset when 'zero' then 0 when 'half' then 1 end)::tinyint as halves_kept,
        cases_before as case_number,
        0::double as cusum,
        null::integer as review_from
    from series

    union all

    select
        series_id,
        walk.chart_id,
        walk.odds_ratio,
        walk.h,
        walk.head_start,
        halves_kept,
        outcomes.case_number,
        greatest(
            0,
            case
                when opens_segment then walk.head_start * walk.h
                when walk.cusum < walk.h then walk.cusum
                else coalesce(halves_kept * walk.h / 2, walk.cusum - walk.h)
            end
            + (observed * ln(walk.odds_ratio) - ln(1 + (walk.odds_ratio - 1) * expected))
        ) as cusum,
        case
            when opens_segment or walk.cusum = 0 or walk.cusum >= walk.h then outcomes.case_number else walk.review_from
        end as review_from
    from walk
    inner join outcomes on walk.chart_id = outcomes.chart_id and walk.case_number + 1 = outcomes.case_number
)

select series_id, chart_id, case_number, cusum, case when cusum >= walk.h then review_from end as review_from
from walk
where walk.review_from is not null
