-- Warnings about how cases were scored, and about what the totals then show.
with unseen as (
    select indicator, term, risk_terms.variable, lower_edge, sum(cases)::bigint as cases
    from applied_counts
    semi join models using (indicator, model_id)
    inner join pattern_terms using (indicator, pattern_id)
    inner join term_effects using (indicator, model_id, term)
    inner join risk_terms using (indicator, term)
    where unseen
    group by all
),

-- A published level that no case has may be a misspelling of one that the model lacks.
unused_levels as (
    select indicator, split_part(term, '=', 1) as variable, string_agg(distinct term, ', ' order by term) as unused
    from published_terms
    where
        (indicator, term) not in (
            select (indicator, term) from risk_terms
            where entries > 0
        )
    group by all
),

unscored as (
    select indicator, (any_value(whole.cases) - sum(unit_months.cases))::bigint as cases
    from defined_indicators as whole
    inner join unit_months using (indicator)
    group by indicator
)

select 'no_results' as kind, indicator, null::varchar as unit, null::bigint as affected, problem as message
from defined_indicators
where problem is not null

union all

select
    'no_charts' as kind,
    indicator,
    null as unit,
    null as affected,
    format('No case is charted: none is from {} or later.', monitor_from) as message
from defined_indicators
where monitored and problem is null and indicator not in (select indicator from chart_status)

union all

select
    if(is_published, 'unpublished_level', 'unseen_level') as kind,
    indicator,
    null as unit,
    cases as affected,
    format(
        '{:,} cases have {}, which their model never saw. They are scored as the {}.',
        cases, term, if(lower_edge is null, 'reference level', 'nearest band')
    ) || coalesce(format(' No case has its {}.', unused), '') as message
from unseen
inner join risk_definitions using (indicator)
left join unused_levels using (indicator, variable)

union all

select
    'unscored_cases' as kind,
    indicator,
    null as unit,
    cases as affected,
    format(
        '{:,} cases have no model, since the months before them have no events or no others. They are not charted.',
        cases
    ) as message
from unscored
where cases > 0

union all

select
    'drift' as kind,
    indicator,
    null as unit,
    cases as affected,
    format(
        'In {}, all units together had {:,} {} where the risk model expects {:.0f}. '
        || 'That points at the data or the model, not at one unit.',
        strftime(month, '%Y-%m'), observed, event_name, expected
    ) as message
from drift
inner join outcome_descriptions using (indicator)
inner join monitor_definitions using (indicator)
where drifting and monitored

union all

select
    'few_funnel_units' as kind,
    levelled.indicator,
    null as unit,
    coalesce(units, 0) as affected,
    format(
        'The funnel''s allowance for variation between units{} is rough, as it rests on {} units that expect 10 events.',
        coalesce(' of the peer group ' || levelled.peer_group, ''), coalesce(units, 0)
    ) as message
from (select distinct indicator, peer_group from compared_units) as levelled
left join dispersion
    on levelled.indicator = dispersion.indicator and levelled.peer_group is not distinct from dispersion.peer_group
where coalesce(units, 0) < 20
