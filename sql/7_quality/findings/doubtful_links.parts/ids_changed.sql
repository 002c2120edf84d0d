-- One row per case that may have lost its link to the patient's other stays because identifiers changed, as when a
-- pseudonym's key is replaced. The sign is a month after which a third or fewer of the usual share of patients are seen
-- again, at one hospital or at all. A case is affected if its follow-up or look-back crosses that month's end.
-- Empty unless an indicator uses: outcome.readmission or cohort.first_in_years.
select
    indicator,
    case_key,
    format(
        'may not be matched to the patient''s other stays. Of the patients who left {} {}, {:,} came back with the '
        || 'same identifier in the next few weeks, when about {:,.0f} would be usual',
        place, period_words, total, usual
    ) as fault,
    advice,
    is_everywhere
-- Each row pairs a stay with a change that recording_changes found, by the thresholds in recording_rules. Here the
-- change is a month that ends on `to_date`, of whose patients only `total` came back.
from changed_links
inner join outcome_definitions using (indicator)
inner join cohort_definitions using (indicator)
where
    measure = 'returns_next_month'
    and (
        -- Either the days allowed for a readmission, or the years searched for an earlier stay, cross that date.
        (outcome.kind = 'readmission' and discharged between to_date + 1 - outcome.days and to_date)
        or discharged between to_date + 1 and to_date + to_years(coalesce(cohort.first_in_years, 0))
    )
qualify row_number() over (partition by case_key order by place, from_date) = 1
