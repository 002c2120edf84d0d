-- The values of `hospital` that may be patients' identifiers in the wrong column, which must not become pages and file
-- names. Such a value has four digits or more, and the hospitals input does not list it. Either values of its form,
-- such as AA#####, have under five episodes each on average, or it has so few and there is a hospitals input.
with counted as (
    select hospital, count(*) as episodes, sum(count(*)) over () as all_episodes
    from episode_rows
    group by hospital
)

select hospital, regexp_replace(regexp_replace(hospital, '\pL', 'A', 'g'), '\pN', '#', 'g') as form
from counted
anti join hospital_rows using (hospital)
where regexp_matches(hospital, '(\pN.*){4}') and all_episodes >= 20
qualify avg(episodes) over (partition by form) < 5 or (episodes < 5 and exists (select 1 from hospital_rows))
