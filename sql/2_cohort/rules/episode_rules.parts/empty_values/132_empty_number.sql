-- Candidates whose value of a numeric risk term is a code for "not known": see number_codes.
-- Source: this project.
-- Needs: risk.numeric or risk.splines.
select
    indicator,
    format('{} is {:g}, which seems to mean "not known"', variable, amount) as rule,
    true as is_empty_value,
    case_key
from number_codes
inner join candidates using (indicator)
where numbers[variable] = amount
