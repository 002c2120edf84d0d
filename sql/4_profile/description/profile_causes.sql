-- The paper's Table 2: the deaths that a profile counts, by chapter of their cause and by block within a chapter.
with causes as (
    select indicator, cause, regexp_extract(upper(cause), '^\W*([A-Z]\d\d)', 1) as code, count(*) as deaths
    from profile_risk_scores
    inner join outcome_descriptions using (indicator)
    left join patient_deaths using (patient_id)
    where observed = 1 and event_name = 'deaths'
    group by all
),

grouped as (
    select
        indicator,
        coalesce(cause_groups.chapter, if(cause is null, 'Not recorded', 'Other')) as chapter,
        block,
        deaths
    from causes
    left join cause_groups on code between first_code and last_code
    qualify count(cause) over (partition by indicator) > 0
),

totals as (
    select
        indicator,
        chapter,
        block,
        sum(deaths)::bigint as deaths,
        max(sum(deaths)) over (partition by indicator, chapter) as chapter_deaths,
        sum(sum(deaths)) filter (where grouping(block) = 1) over (partition by indicator) as all_deaths
    from grouped
    group by indicator, chapter, rollup (block)
    having grouping(block) = 1 or block is not null
)

select
    indicator,
    coalesce(block, chapter) as cause,
    case when block is not null then chapter end as parent_cause,
    (row_number() over (
        partition by indicator
        order by
            chapter = 'Not recorded' asc, chapter = 'Other' asc, chapter_deaths desc, chapter asc,
            block is not null asc, deaths desc, block asc
    ))::integer as position,
    deaths,
    deaths / if(block is null, all_deaths, chapter_deaths) as share
from totals
order by indicator, position
