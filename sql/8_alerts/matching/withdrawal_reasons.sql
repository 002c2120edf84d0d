-- Writes the sentence that tells readers why an alert was withdrawn. There is one row per alert that was active and is
-- not found in this run. The true cause cannot be known, so the sentence names what has changed since the last run:
-- settings, hospital mergers, the risk model (`refit`), the version of vladdb, or the records.
with keys as (
    select indicator, list(distinct key order by key) as changed_keys from changed_settings
    group by indicator
),

-- For a diagnosis group's chart, `base_indicator` is the indicator that it is part of, and whose settings it takes.
lost as (
    select alert_id, indicator, base_indicator, unit, first_unit, to_date
    from earlier_alerts
    anti join active_alerts using (alert_id)
    where state = 'active'
),

-- Alerts with a case whose outcome or date, as stored with the alert, differs from that on today's chart (`vlad`).
corrected as (
    select alert_id
    from lost
    inner join stored_alert_episodes as held using (alert_id)
    left join vlad using (indicator, unit, episode_id)
    where last_run_id is null
    group by alert_id
    having bool_or(held.observed <> vlad.observed or held.discharged <> vlad.discharged)
),

causes as (
    select
        lost.*,
        -- A model's hash also changes with its definition, so name the model files only if that is unchanged.
        list_filter(
            changed_keys,
            lambda key: key <> 'model files' or not list_has_any(
                changed_keys, ['cohort', 'outcome', 'risk', 'baseline.from', 'baseline.to', 'baseline.rolling_months']
            )
        ) as named,
        concat_ws(
            ', and ',
            'a change to the settings (' || nullif(array_to_string(named, ', '), '') || ')',
            case
                when exists (
                    select 1 from changed_settings as changed
                    where
                        -- A merger joins hospital `unit` to hospital `value`. A ward's id is `hospital/ward`.
                        key = 'merged_into'
                        and list_has_any([changed.unit, value], string_split(lost.unit || '/' || first_unit, '/'))
                ) then 'a change to its hospital''s mergers'
                when 'merged_into' in (select key from changed_settings) then 'a change to other hospitals'' mergers'
            end,
            if(refit, 'a new estimate of patients'' risks', null),
            case
                when vladdb_version <> (select arg_max(vladdb_version, run_id) from stored_runs)
                    then 'the upgrade to vladdb ' || vladdb_version
            end,
            -- Other settings change its cases and the baselines too, so a correction is named only if none changed.
            case
                when len(changed_keys) > 0 or 'merged_into' in (select key from changed_settings) then null
                when alert_id in (select alert_id from corrected) then 'a correction of its cases'
                when list_contains(corrected_units, lost.unit) then 'a correction of its earlier records'
                when corrected_units is not null then 'a correction of other hospitals'' earlier records'
            end
        ) as changes
    from lost
    left join keys on base_indicator = keys.indicator
    left join corrected_records on base_indicator = corrected_records.indicator
    cross join this_run
)

select
    alert_id,
    case
        when base_indicator not in (select indicator from indicator_definitions)
            then 'The alert was withdrawn, because its indicator has been removed or renamed.'
        when not monitored then 'The alert was withdrawn, because its indicator is no longer monitored.'
        else format(
            'The alert was withdrawn, because its cases {} after {}.',
            if(to_date between monitor_from and monitor_to, 'no longer signal', 'are not all in the monitored period'),
            coalesce(nullif(changes, ''), 'a change to the records')
        )
    end as reason
from causes
left join indicator_dates on base_indicator = indicator_dates.indicator
left join monitor_definitions on base_indicator = monitor_definitions.indicator
