-- One row per unit and sensitivity check, which recalculates the comparison between units to answer one objection, such
-- as "others transfer their sickest patients". The row has a sentence for readers, and the unit's observed and expected
-- events under that check (the `_without` columns). The checks are listed with the possible data problems (`doubt`), so
-- that one rule decides whether either explains a result.
with transfers as (
    select
        indicator,
        unit,
        1 - checked_units.cases / compared_units.cases as own_share,
        1 - sum(checked_units.cases) over compared / sum(compared_units.cases) over compared as usual_share,
        sqrt(usual_share * (1 - usual_share) / compared_units.cases) as share_error
    from checked_units
    inner join compared_units using (indicator, unit)
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    where check_name = 'without_transfers' and is_own
    window compared as (partition by indicator, peer_group)
),

-- The check on transfers starts from the check `current_rates`, which refits each diagnosis on recent results. Where
-- that refit moves observed minus expected events more than the transfers do, it is named and asked about instead.
mostly_refitted as (
    select indicator, unit, own.check_name, usual_question as refit_question
    from checked_units as own
    inner join checked_units as refit using (indicator, unit)
    inner join compared_units as published using (indicator, unit)
    inner join caveat_questions on refit.check_name = doubt
    where
        refit.check_name = 'current_rates' and own.check_name = 'without_transfers' and is_own
        and abs(refit.expected - published.expected)
        > abs(own.observed - own.expected - refit.observed + refit.expected)
)

select
    period_id,
    check_name as doubt,
    case
        when check_name = 'basic_model'
            then coalesce(difference, format(
                'Its records may make its patients look {} than they are.',
                if(checked_units.expected > judged_periods.expected, 'healthier', 'sicker')
            ))
        when
            check_name = 'without_transfers' and refit_question is null
            and abs(own_share - usual_share) > 2 * share_error
            then format(
                'It moved {:.1f}% of its patients to other hospitals, and the average is {:.1f}%.',
                100 * own_share, 100 * usual_share
            )
    end as cause,
    case check_name
        when 'current_rates'
            then 'Going by how patients with each diagnosis did everywhere in these months, and not in earlier ones'
        when 'basic_model'
            then 'Using only the main diagnosis, age and sex, and not the other illnesses and details recorded'
        when 'similar_hospitals'
            then format(
                'Going only by how patients did in these months at the ten {}s most like it',
                replace(unit_type, '_', ' ')
            )
        else
            if(refit_question is null, 'Allowing', 'Going by these months alone, and allowing')
            || ' for how often patients are moved to another hospital'
    end as words,
    checked_units.observed as observed_without,
    checked_units.expected as expected_without,
    checked_units.variance as variance_without,
    refit_question as question
from judged_periods
inner join checked_units using (indicator, unit)
inner join unit_definitions using (indicator)
left join transfers using (indicator, unit)
left join mostly_refitted using (indicator, unit, check_name)
left join recording_differences as differences
    on
        (judged_periods.indicator, judged_periods.unit) = (differences.indicator, differences.unit)
        and side = sign(checked_units.expected - judged_periods.expected)
where period = 'compared'
