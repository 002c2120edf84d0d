-- One note if a few discharge dates lie months before or after the rest, and so are probably mistyped. A month at
-- either end of the extract with under a twentieth of the usual episodes does not count as covered.
with strays as (
    select sum(episodes)::bigint as episodes, covered_from, covered_to
    from hospital_months
    -- This single row has the extract's first and last discharges, and the dates that it is taken to cover.
    cross join extract_span
    where hospital_months.first_discharged not between covered_from and covered_to
    group by covered_from, covered_to, extract_span.first_discharged, extract_span.last_discharged
    -- Report only if an empty month separates them from the covered dates, so that fewer months have episodes than lie
    -- outside those dates. Adjoining sparse months are an incomplete history, or a month that has just begun.
    having
        count(distinct month) < date_diff('month', extract_span.first_discharged, covered_from)
        + date_diff('month', covered_to, extract_span.last_discharged)
)

select
    episodes as affected,
    format(
        'The extract is taken to cover {} to {}. Outside that, nearly empty months hold {:,} of its episodes. '
        || 'Check their dates.',
        covered_from, covered_to, episodes
    ) as note
from strays
