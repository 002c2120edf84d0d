-- With monitor.by_group, each diagnosis group is charted as an indicator of its own, named as in mortality/I63.
-- Empty unless an indicator uses: monitor.by_group.
select
    indicator || '/' || diagnosis_group as indicator,
    group_titles.indicator as base_indicator,
    diagnosis_group,
    title as group_title
from group_titles
inner join monitor_definitions using (indicator)
where monitored and by_group
