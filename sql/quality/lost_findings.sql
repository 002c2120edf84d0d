-- Episodes that an empty or unreadable value keeps out of a cohort. A unit that loses mostly deaths, or mostly
-- survivors, has a bent chart, so one that loses 5 or more, and 2% of its cases, is named.
with lost as (
    select indicator, unit, rule, count(*) as episodes
    from verdicts
    inner join candidates using (case_key, indicator)
    inner join cohort_rules using (indicator, rule_order)
    where starts_with(code, 'empty') and indicator in (select base_indicator from definitions)
    group by all
),

kept as (
    select indicator, unit, count(*) as cases from cases
    group by all
),

readable as (
    select written from code_dictionary
    where place = 1 and regexp_matches(code, '^([A-Z][0-9]|[0-9]{3,5}$)')
),

uncoded as (
    select hospital, count(*) as episodes, min(principal_diagnosis) as example
    from episodes
    anti join readable on principal_diagnosis = written
    where 'cohort' in (select role from code_groups)
    group by hospital
)

select
    'empty_values' as kind,
    indicator,
    null::varchar as unit,
    sum(episodes)::bigint as affected,
    format('{:,} episodes are left out because {}.', affected, rule) as message
from lost
group by indicator, rule

union all

select
    'empty_values' as kind,
    indicator,
    unit,
    episodes as affected,
    format('{:,} of its episodes are left out because {}, against {:,} cases.', episodes, rule, coalesce(cases, 0))
        as message
from lost
left join kept using (indicator, unit)
where unit is not null and episodes >= greatest(5, cases / 50)

union all

select
    'no_principal_code' as kind,
    null as indicator,
    hospital as unit,
    episodes as affected,
    format(
        '{:,} episodes have a principal diagnosis that is empty or not a code{}, so no diagnosis''s cohort takes them.',
        episodes, coalesce(', such as "' || left(example, 40) || '"', '')
    ) as message
from uncoded
