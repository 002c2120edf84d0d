-- One row per indicator and setting that can move a signal, and one per hospital merger. They are stored, so that a
-- later run can say which change made it withdraw an alert.
with keys as (
    select unnest([
        'cohort', 'outcome', 'baseline.from', 'baseline.to', 'baseline.rolling_months', 'baseline.renew',
        'monitor.from', 'monitor.to', 'monitor.unit', 'monitor.limits', 'monitor.reset', 'monitor.head_start',
        'monitor.restart', 'monitor.compare', 'monitor.by_group', 'risk'
    ]) as key
)

select indicator, null as unit, key, coalesce(json_extract(definition, '$.' || key)::varchar, '') as value
from indicator_definitions
cross join keys

union all

select indicator, null as unit, 'model files' as key, model_hash as value from risk_definitions
semi join indicator_definitions using (indicator)

union all

select indicator, null as unit, 'the mapping SQL' as key, coalesce(mapping_hash, '') as value
from indicator_definitions
cross join settings

union all

select null as indicator, hospital as unit, 'merged_into' as key, merged_into as value from input_mergers
