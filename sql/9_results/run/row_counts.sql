-- One row per input, with how many of its rows were used, excluded and rejected, so that every row is accounted for.
with used as (
    select count(distinct episode_key) as episodes
    from cases
    -- Leave out the copies of an indicator that change one rule for a sensitivity analysis.
    anti join variations using (indicator)
    anti join episode_faults using (episode_key)
)

select
    input,
    rows_read,
    if(input = 'episodes', episodes, rows_sound) as rows_used,
    if(input = 'episodes', rows_sound - episodes, 0) as rows_excluded,
    rows_rejected
from input_counts
cross join used
order by input <> 'episodes', input
