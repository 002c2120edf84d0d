-- Macros that find the local date of a time written with a zone: 2020-06-04T23:00:00Z is the 5th of June in London.
-- Names such as BST or EST are left alone: they are ambiguous, and whoever writes one is writing local time.

create macro clock_and_zone(cell) as
regexp_extract(
    upper(stripped(cell)),
    '[ T:_](\d\d?)[:.]?(\d\d)[\d:.,]* ?([AP]M)? ?(?:Z|UTC|GMT|(?:UTC|GMT)? ?([+-])(\d\d?):?(\d\d)?)$',
    ['hours', 'minutes', 'half_of_day', 'sign', 'hours_ahead', 'minutes_ahead']
);

create macro has_zone(clock) as clock.hours <> '';

create macro minutes_in(hours, minutes) as
60 * coalesce(try_cast(hours as integer), 0) + coalesce(try_cast(minutes as integer), 0);

create macro minutes_since_midnight(clock) as
case clock.half_of_day
    when 'AM' then minutes_in(clock.hours, clock.minutes) % 720
    when 'PM' then minutes_in(clock.hours, clock.minutes) % 720 + 720
    else minutes_in(clock.hours, clock.minutes)
end;

create macro minutes_ahead_of_utc(clock) as
if(clock.sign = '-', -1, 1) * minutes_in(clock.hours_ahead, clock.minutes_ahead);

create macro minutes_since_utc_midnight(clock) as
case when has_zone(clock) then minutes_since_midnight(clock) - minutes_ahead_of_utc(clock) end;

-- The day in DuckDB's time zone: as_local_date('2020-06-04T23:00Z', date '2020-06-04'). Ten characters have no room for
-- a time. The list lets the clock be named often and worked out once.
create macro as_local_date(cell, written_day) as
coalesce(
    case
        when strlen(cell) > 10
            then timezone(
                'UTC',
                written_day
                + to_minutes(list_transform([clock_and_zone(cell)], lambda clock: minutes_since_utc_midnight(clock))[1])
            )::date
    end,
    written_day
);
