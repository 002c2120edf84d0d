-- The values of a numeric risk term that are codes for "not known", such as 99, 999.9, 888 or -1. Such a value is
-- written like one. It lies beyond the range of all the other values by half that range, or it alone is negative.
-- Needs: risk.numeric or risk.splines.
with amounts as (
    select distinct indicator, variable, numbers[variable] as amount
    from risk_variables
    inner join candidates using (indicator)
    where kind = 'number'
),

shaped as (
    select
        *,
        regexp_full_match(printf('%.15g', amount), '-1|-[789]|-?(9+[6-9]|8{2,}|7{2,})(\.9+)?') as is_like_code,
        min(amount) filter (where not is_like_code) over term as lowest,
        max(amount) filter (where not is_like_code) over term as highest
    from amounts
    window term as (partition by indicator, variable)
)

select indicator, variable, amount
from shaped
where
    is_like_code and highest > lowest
    and (greatest(amount - highest, lowest - amount) >= (highest - lowest) / 2 or (amount < 0 and lowest >= 0))
