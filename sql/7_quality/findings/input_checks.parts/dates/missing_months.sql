-- One finding per hospital that has no episodes in a month when 7 or more were expected, which happens by chance once
-- in a thousand times, and one if the whole extract has an empty month. Hospitals in no indicator are skipped.
with hospitals as (
    -- Each hospital's usual share of all episodes, from which its episodes in any month are predicted.
    select hospital, min(month) as first_month, sum(hospital_months.episodes) / sum(extract_months.episodes) as share
    from hospital_months
    inner join extract_months using (month)
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
    where hospital in (select hospital from candidates)
    group by hospital
),

gaps as (
    select hospital, month
    from hospitals
    inner join extract_months on month > first_month
    anti join hospital_months using (hospital, month)
    where share * episodes >= 7

    union all

    select null as hospital, month
    from extract_months
    qualify
        -- An empty month counts only if some month in the year before it, and in the year after it, has 20 episodes.
        episodes = 0
        and max(episodes) over (order by month rows 12 preceding) >= 20
        and max(episodes) over (order by month desc rows 12 preceding) >= 20
)

select
    hospital as unit,
    count(*) as affected,
    format(
        'There are no records of patients who left {} in {}.',
        if(hospital is null, 'any hospital', 'this hospital'),
        regexp_replace(string_agg(strftime(month, '%B %Y'), ', ' order by month), ', ([^,]*)$', ' or \1')
    ) as message,
    strftime(max(month), '%Y-%m') as subject,
    'Check that all the records were sent.' as advice
from gaps
group by hospital
