-- One row per indicator and episode that has its principal diagnosis. `case_key` names the pair from here on.
with numbered as (
    select indicator, by_diagnosis, row_number() over (order by indicator) as place, count(*) over () as indicators
    from definitions
),

pairs as (
    select indicator, episode_key
    from episode_codes
    inner join code_matches using (code)
    where is_principal and role = 'cohort'

    union all

    select indicator, episode_key
    from numbered
    cross join episodes
    where not by_diagnosis
)

select episode_key * indicators + place as case_key, indicator, episode_key
from pairs
inner join numbered using (indicator)
