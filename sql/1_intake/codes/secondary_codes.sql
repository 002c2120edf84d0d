-- One row per episode and secondary code. A repeat of the principal code is no comorbidity. A further code beside the
-- principal one, as in a dagger and asterisk pair, is a secondary one.
with found as (
    select episode_key, principal_diagnosis, code, present_on_admission
    from written_codes
    inner join code_dictionary using (written)

    union all

    select episode_key, principal_diagnosis, code, null as present_on_admission
    from episodes
    inner join code_dictionary on principal_diagnosis = written
    where not is_leading
)

select episode_key, code, bool_or(present_on_admission) as present_on_admission
from found
left join principal_codes using (principal_diagnosis)
where code is distinct from principal_code
group by all
