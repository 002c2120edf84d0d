-- One row per crossing of one limit, with the cases to review.
select
    indicator,
    unit,
    closing.case_number,
    direction,
    level,
    odds_ratio,
    h,
    cusum,
    closing.vlad + (cusum - h) / ln(odds_ratio) as limit_value,
    closing.vlad,
    closing.episode_id,
    closing.discharged,
    opening.case_number as review_from_case,
    opening.discharged as review_from_date,
    closing.observed_so_far - opening.observed_so_far + opening.observed as window_observed,
    (closing.expected_so_far - opening.expected_so_far + opening.exact_expected)::double as window_expected,
    coalesce(closing.discharged >= provisional_from, false) as provisional
from crossings
inner join curves as closing on crossings.place = closing.place
inner join curves as opening on review_from = opening.place
inner join chart_definitions using (indicator)
order by closing.place asc, direction desc, level asc
