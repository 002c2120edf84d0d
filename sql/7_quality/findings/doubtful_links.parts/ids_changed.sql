-- One row per case whose follow-up or look-back crosses a month end after which a third or fewer of the usual share of
-- patients are seen again, at one hospital or at all. New identifiers cause that, as when a pseudonym's key is changed.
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
from changed_links
inner join outcome_definitions using (indicator)
inner join cohort_definitions using (indicator)
where
    measure = 'returns_next_month'
    and (
        (outcome.kind = 'readmission' and discharged between to_date + 1 - outcome.days and to_date)
        or discharged between to_date + 1 and to_date + to_years(coalesce(cohort.first_in_years, 0))
    )
qualify row_number() over (partition by case_key order by place, from_date) = 1
