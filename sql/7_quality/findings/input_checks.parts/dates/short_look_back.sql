-- One note per indicator that leaves episodes out because their look-back period (the years that are searched for the
-- patient's earlier stays) begins before the extract does.
-- Empty unless an indicator uses: cohort.first_in_years or risk.look_back_years.
select
    indicator,
    count(*) as affected,
    format('{:,} episodes are left out because {}.', count(*), rule) as note,
    'Add earlier episodes. If the extract has every earlier stay of these patients, set episodes.complete_from.'
        as advice
from excluded_candidates
inner join cohort_rules using (indicator, rule_order)
-- `rule_file` names the SQL file of the first cohort rule that the episode failed.
where ends_with(rule_file, '_short_look_back')
group by indicator, rule
