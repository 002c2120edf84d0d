-- One note per readmission indicator, counting the overlapping stays, transfers and same-day stays that were not
-- counted as readmissions. It explains why a simple count of later stays would be higher.
-- Empty unless an indicator uses: outcome.readmission.
with other_stays as (
    select
        same_day_return,
        (sum(stays) - count(*))::bigint as joined,
        count_if(spell > 1 and is_transfer) as transfers,
        count_if(spell > 1 and is_readmission and is_same_day) as same_day
    -- A spell is a run of a patient's stays that overlap or follow straight on, and `spell` numbers them from 1. Spells
    -- are built once for each value of the setting `same_day_return` that an indicator uses.
    from spells
    group by same_day_return
)

select
    indicator,
    (joined + transfers + if(outcome.overnight_only, same_day, 0))::bigint as affected,
    format(
        'Among these patients'' stays, {:,} overlap or follow straight on from another and are joined to it, and {:,} '
        || 'more are transfers in{}. None counts as a readmission.',
        joined,
        transfers::bigint,
        if(outcome.overnight_only, format('; {:,} end on the day they begin', same_day::bigint), '')
    ) as note
from other_stays
inner join outcome_definitions on same_day_return = (outcome.same_day_return is true)
where outcome.kind = 'readmission' and joined + transfers + if(outcome.overnight_only, same_day, 0) > 0
