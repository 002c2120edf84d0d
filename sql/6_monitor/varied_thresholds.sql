-- A sensitivity variation is charted under its indicator's own limits.
select variations.indicator, thresholds.* exclude (indicator)
from variations
inner join thresholds on base_indicator = thresholds.indicator
