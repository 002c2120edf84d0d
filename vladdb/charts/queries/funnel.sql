-- Each unit of the funnel. One that lies outside the limits and is not banded gets a mark of its own.
select
    funnel.* replace (
        if(band = 'as_expected' and ratio not between overdispersed_lower and overdispersed_upper, 'unsure', band)
            as band
    ),
    coalesce(name, unit) as name
from funnel
left join units using (indicator, unit)
where indicator = $indicator and isfinite(ratio)
order by expected, ratio
