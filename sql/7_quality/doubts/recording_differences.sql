-- One row per unit and `side`, with a sentence on how its recording of risk factors differs from other units'. Side 1
-- makes its patients look healthier, and -1 sicker. The sentence gives the likely cause when a model without those
-- factors changes the unit's expected events. A fall in secondary diagnoses is preferred. Otherwise it describes the
-- risk factor that moves the unit's log odds most, by at least 0.1, at the level whose share differs most.
with coding_falls as (
    -- The weight of 99 makes this sentence win over any risk factor's.
    select unit_hospitals.indicator, unit_hospitals.unit, 1 as side, 99 as weight, message as difference
    from input_checks
    inner join unit_hospitals on input_checks.unit = hospital
    where file = 'coding_fell'
),

effects as (
    select indicator, term, median(estimate) as estimate from coefficients
    group by all
),

factors as (
    select
        indicator,
        unit,
        sum((in_other_units - in_unit) * coalesce(estimate, 0) order by term) as log_odds,
        arg_max(
            case
                when is_mean
                    then format(
                        'Its patients'' average score for other illnesses is {:.1f}, against {:.1f} elsewhere.',
                        in_unit, in_other_units
                    )
                else format(
                    'It records {} for {:.0f}% of its patients, against {:.0f}% elsewhere.',
                    case
                        when kind = 'index' then if(level = '0', 'no other serious illness', 'other serious illness')
                        when kind = 'category' then format('the {} as "{}"', replace(variable, '_', ' '), level)
                        else format('"{}"', replace(term, '_', ' '))
                    end,
                    100 * in_unit, 100 * in_other_units
                )
            end,
            (level is not distinct from '0', round(abs(in_unit - in_other_units), 9), term)
        ) as difference
    from risk_factors
    inner join risk_terms using (indicator, term)
    left join effects using (indicator, term)
    where kind in ('comorbidity', 'index', 'flag', 'category') and variable <> 'sex'
    group by indicator, unit, variable
),

differences as (
    select * from coding_falls
    union all
    select indicator, unit, sign(log_odds) as side, abs(log_odds) as weight, difference from factors
    where abs(log_odds) >= 0.1
)

select indicator, unit, side, arg_max(difference, (weight, difference)) as difference
from differences
group by all
