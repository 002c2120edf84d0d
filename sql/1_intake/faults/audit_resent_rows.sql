-- A run of days whose records a hospital has sent again under new episode ids, so that each stay would count twice.
-- Stays with a patient_id and a day of admission are left to the rule repeated_stay, which counts each one once.
-- Different patients often have the same values by chance, but then at most half of the distinct records occur an even
-- number of times, however busy the hospital is. In a run that was sent twice, all of them do. So each record that does
-- scores 1, any other scores -2, and a run must score 30, which chance gives less than once in a million runs.
-- Records that were sent three times are found in the same way.
with unidentified as not materialized (
    select * exclude (episode_key, episode_id) from episodes
    where hospital is not null and (patient_id is null or admitted is null)
),

records as (
    select hospital, discharged, hash(unidentified) as record_hash, count(*) as copies
    from unidentified
    group by all
),

counted as (
    select
        hospital,
        discharged,
        count(*) as records,
        unnest([2, 3]) as times_sent,
        unnest([count_if(copies % 2 = 0), count_if(copies % 3 = 0)])::bigint as repeated
    from records
    group by hospital, discharged
),

days as (
    select *, repeated - 2 * (records - repeated) as score from counted
),

-- An extract that is repeated throughout has no ordinary days to show that its values can tell patients apart.
suspected as (
    select times_sent from days
    group by times_sent
    having sum(repeated) between 30 and 0.9 * sum(records)
),

-- Most hospitals could not reach that score even on their best days alone.
possible as (
    select hospital, times_sent from days
    semi join suspected using (times_sent)
    where score > 0
    group by hospital, times_sent
    having sum(score) >= 30
),

walked as (
    select *, sum(score) over (partition by hospital, times_sent order by discharged) as score_so_far
    from days
    semi join possible using (hospital, times_sent)
),

runs as (
    select
        hospital,
        times_sent,
        arg_min(discharged, score_so_far - score) over so_far as from_date,
        discharged as to_date,
        score_so_far - min(score_so_far - score) over so_far as run_score
    from walked
    window so_far as (partition by hospital, times_sent order by discharged)
    qualify run_score >= 30
),

clearest as (
    select * from runs
    qualify row_number() over (partition by hospital order by run_score desc, times_sent asc, to_date asc) = 1
)

select
    format(
        'Hospital {} seems to have sent its stays from {} to {} more than once. Most of those {:,} rows are the same '
        || 'as another in every column that is read, apart from episode_id. Remove the copies. If they are different '
        || 'patients, give each its own patient_id.',
        hospital, strftime(from_date, '%-d %B %Y'), strftime(to_date, '%-d %B %Y'), count(*)
    ) as problem
from clearest
inner join unidentified using (hospital)
where discharged between from_date and to_date
group by hospital, from_date, to_date
-- With few columns, a list of two operations a day would look the same.
having count(distinct hash(patient_id, discharged - admitted, age, principal_diagnosis, numbers, categories)) >= 10
order by hospital
limit 20
