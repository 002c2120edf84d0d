-- Keeps the log of reviews, and decides which of them are still in force (`stands`). There is one row per review of an
-- alert, including any being recorded now. A review is either entered by a reviewer or imported from a workbook, the
-- questionnaire that a hospital returns. It stands unless it is a retraction, or one of the three lists below names it:
-- `retracted`, `of_other_units` or `overtaken`.
with listed as (
    select * from stored_reviews
    union all by name
    select (select coalesce(max(review_id), 0) from stored_reviews) + position as review_id, * exclude (position)
    from new_review
),

retracted as (
    select retracts as review_id from listed
),

-- The unit that a review was recorded for, and the unit that it has become by a merger. A ward's id is `hospital/ward`,
-- so only its first part is replaced. A `merged_into` setting joins hospital `unit` to hospital `value`.
successors as (
    select review_id, recorded_for as unit from listed

    union all

    select review_id, value || substring(recorded_for, length(mergers.unit) + 1) as unit
    from listed
    inner join chart_settings as mergers
        on key = 'merged_into' and starts_with(recorded_for || '/', mergers.unit || '/')
),

-- Reviews by a hospital that the alert no longer belongs to, as happens when a merger is undone or a surgeon moves. A
-- hospital responds for itself, its wards, and any other unit, such as a surgeon, whose cases are all there (`homes`).
of_other_units as (
    select review_id
    from listed
    inner join relocated_alerts as alerts using (alert_id)
    inner join successors using (review_id)
    left join hospitals_of_units as homes
        on
            unit_type not in ('hospital', 'ward')
            and (split_part(alerts.indicator, '/', 1), alerts.unit) = (homes.indicator, homes.unit)
    where
        -- Check a unit such as a surgeon only if it has one hospital, and the review was not recorded for such a unit.
        coalesce(unit_type, 'hospital') in ('hospital', 'ward')
        or (
            homes.hospital is not null
            and recorded_for not in (
                select unit from hospitals_of_units
                where unit is distinct from hospital
            )
        )
    group by review_id
    having not bool_or(starts_with(coalesce(homes.hospital, alerts.unit) || '/', successors.unit || '/'))
),

unretracted as (
    select *, answered_at is not null or answers is not null as is_workbook from listed
    anti join retracted using (review_id)
    anti join of_other_units using (review_id)
    where retracts is null
),

-- Workbooks that were imported after a more recent workbook or closing review. Two workbooks are ordered by the run
-- whose results they show, and then by when they were saved (`answered_at`). Against a closing review, only the time
-- counts. In a tie, the one that closes the alert is the more recent.
overtaken as (
    select late.review_id
    from unretracted as late
    inner join unretracted as other on late.alert_id = other.alert_id and late.review_id > other.review_id
    where
        late.answered_at is not null
        and (other.is_workbook or other.status = 'closed')
        and (if(other.is_workbook, late.seen_run_id, 0), late.answered_at, late.status = 'closed')
        < (
            if(other.is_workbook, other.seen_run_id, 0),
            coalesce(other.answered_at, date_trunc('second', other.reviewed_at)),
            other.status = 'closed'
        )
)

select
    listed.*,
    review_id in (select review_id from unretracted) and review_id not in (select review_id from overtaken) as stands,
    indicator,
    case when review_id in (select review_id from unretracted) then unit end as unit
from listed
left join relocated_alerts using (alert_id)
order by review_id
