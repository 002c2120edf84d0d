-- One row per indicator and control limit, with its average run lengths for the latest baseline's case mix: the mean
-- number of cases to a signal when the odds are as expected (`in_control`), and when they are `odds_ratio` times that.
select indicator, direction, level, odds_ratio, h, in_control, out_of_control
from thresholds
-- The row with no chart describes the whole indicator, and `is_current` marks its latest baseline.
where chart_id is null and is_current
order by indicator asc, direction desc, level asc
