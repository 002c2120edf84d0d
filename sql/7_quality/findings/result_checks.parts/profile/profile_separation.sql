-- One note per multilevel profile with separation: at some level of a term, every case or no case has the event. The
-- term's odds ratio then has no finite maximum likelihood estimate.
-- Empty unless an indicator uses: profile.
select
    indicator,
    format(
        'The profile has no finite estimate of {}, since some level has no events or only events. {} '
        || 'Merge rare levels, or lower risk_groups.',
        string_agg(distinct term, ', ' order by term),
        if(method = 'mcmc', 'Every term was given a Normal(0, 5²) prior.', 'Those odds ratios are left empty.')
    ) as note
from profile_coefficients
inner join profiles using (indicator)
where separated
group by indicator, method
