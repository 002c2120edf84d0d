-- One note per indicator whose multilevel profile cannot be fitted, because every case or no case has the outcome.
-- Empty unless an indicator uses: profile.
select
    indicator,
    cases as affected,
    format(
        'There is no profile: it needs cases with and without the outcome, and has {:,} {} in {:,} cases.',
        events, event_name, cases
    ) as note
-- A profile is a series of logistic models of how much the outcome varies between units.
from profiles
inner join indicators using (indicator)
anti join profile_fits using (indicator)
where cases > 0
