-- One row per case and series (one chart under one limit), with the risk-adjusted CUSUM:
--   C = max(0, previous C + O ln ρ - ln(1 + (ρ - 1) E))
-- O is 1 if the case had the event and 0 if not, E is its expected risk, and ρ is the odds ratio that the limit
-- detects. A case signals if C reaches the threshold h, and the next starts from 0, h / 2 or C - h, as `reset` says.
-- Each segment begins at `head_start` times h. A signal's `review_from` is the first case since C was last zero or
-- signalled.
-- The rows are kept narrow, because a recursion does not spill to disk. The SQL function vlad_chart also runs this
-- query, so it avoids if(), and qualifies the columns that have the names of that function's arguments.
with recursive outcomes as materialized (
    select chart_id, case_number, opens_segment, observed::tinyint as observed, expected from cusum_cases
),

-- Each series begins with a row that stands before its first case. Each round of the recursion then adds one case.
walk as (
    select
        series_id,
        chart_id,
        series.odds_ratio,
        series.h,
        series.head_start,
        -- After a signal, the CUSUM restarts from this many halves of h. It is null for `carry`.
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
-- Drop the starting rows.
where walk.review_from is not null
