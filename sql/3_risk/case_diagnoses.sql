-- One row per case of an indicator with diagnosis groups: its principal code, and how it was coded.
select case_key, indicator, unit, discharged, observed, died, principal_code as code, secondary_codes, is_palliative
from cases
inner join episode_coding using (episode_key)
where indicator in (select indicator from code_classes)
