-- A diagnosis group's chart is published as an indicator, such as mortality/I63. This gives the two parts of its name,
-- also after the indicator has left vladdb.toml. They are not named as in `indicators` and `case_risks`, because that
-- would make those tables' columns ambiguous in users' joins.
select
    *,
    split_part(indicator, '/', 1) as base_indicator,
    nullif(substring(indicator, length(base_indicator) + 2), '') as chart_group
from $rows
