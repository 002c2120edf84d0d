-- A level of a category that none of the indicator's models saw, in ten or more of a unit's cases and a twentieth of
-- them. Nobody knows those cases' risk, and to guess it could raise or hide an alert.
with seen as (
    select indicator, term from fitted_terms
    semi join scoring_models using (indicator, model_id)
),

unseen as (
    select indicator, pattern_id, term
    from pattern_terms
    anti join seen using (indicator, term)
    semi join scoring_models using (indicator)
    anti join variations using (indicator)
    where kind = 'category'
),

counted as (
    select indicator, unit, term, count(*) as unseen_cases, min(discharged) as first_day
    from scored_cases
    inner join unseen using (indicator, pattern_id)
    group by all
    having unseen_cases >= 10
),

sizes as (
    select indicator, unit, sum(cases) as cases from unit_hospitals
    where exists (select 1 from counted)
    group by all
)

select
    format(
        'indicators.{}: from {}, {:,} cases of {} have {}, which its risk model never saw, so their risk is not known. '
        || 'Map that value to a level of the model, leave the cases out with cohort.where, or fit the model on months '
        || 'that have it.',
        indicator, arg_max(first_day, (unseen_cases, unit)), max(unseen_cases), arg_max(unit, (unseen_cases, unit)),
        term
    ) as problem
from counted
inner join sizes using (indicator, unit)
where unseen_cases >= cases / 20
group by indicator, term
order by indicator, term
limit 10
