-- Each input's last months, for as far back as their records are still arriving, unless `complete_to` says otherwise.
-- Once there are earlier runs, a month is late if months of its age had under 95% of their records or of their events.
-- It is also late if it is thin beyond chance: under 85% of the usual daily rate, or 70% where its age has been
-- measured.
-- The usual rate is the median of the six months before, moved as the same month moved in earlier years, within limits.
with rates as (
    select
        *,
        median(records / days) over months_before as recent_records,
        median(events / days) over months_before as recent_events,
        count(*) over months_before >= 3 as has_months_before
    from input_months
    window months_before as (partition by input order by month rows between 6 preceding and 1 preceding)
),

seasons as (
    select
        *,
        median(records / days / nullif(recent_records, 0)) filter (where has_months_before) over earlier_years
            as season,
        -- Deaths swing too much with winters and epidemics to be judged without an earlier year.
        median(events / nullif(records, 0)) over earlier_years as seasonal_event_rate
    from rates
    window earlier_years as (partition by input, month(month) order by month rows between 3 preceding and 1 preceding)
),

judged as (
    select
        *,
        days * recent_records * least(greatest(coalesce(season, 1), 0.6), 1.15) as usual,
        least(days * recent_events, records * seasonal_event_rate) as usual_events,
        if(share_of_records is null, 0.85, 0.7) as thinnest,
        records < least(thinnest * usual, usual - 3 * sqrt(usual)) as is_thin,
        seasonal_event_rate is not null
        and events < least(thinnest * usual_events, usual_events - 3 * sqrt(2 * usual_events)) as has_few_events,
        -- A month that is already too full to grow as earlier ones did has not been delayed as they were.
        case
            when (records > 1.15 * share_of_records * usual + 3 * sqrt(usual)) is not true
                then least(share_of_records, share_of_events)
        end as usual_share,
        (is_thin or has_few_events or usual_share < 0.95)
        and (last_day(month) <= if(input = 'episodes', episodes_complete_to, deaths_complete_to)) is not true as is_late
    from seasons
    left join arrival_shares using (input, age)
    cross join settings
)

select input, month, records, usual, events, usual_events, is_thin, usual_share from judged
qualify bool_and(is_late is true) over (partition by input order by month desc)
