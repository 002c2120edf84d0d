-- One row per case and code list of its risk model that it has, with the variable that the list belongs to.
with listed_variables as (
    select list_id, variable_order, kind, family, weight
    from code_lists
    inner join risk_variables using (indicator)
    where
        case kind
            when 'index' then used_by = 'risk.' || variable
            else used_by in ('risk.principal_diagnosis', 'risk.comorbidities') and name = variable
        end
)

select case_key, variable_order, kind, family, weight
from coded_risk_factors
inner join listed_variables using (list_id)
