-- Each limit's run lengths, and the units that crossed it beside those that chance alone would give.
select run_lengths.*, signal_summary.* exclude (indicator, direction, level)
from run_lengths
left join signal_summary using (indicator, direction, level)
order by indicator asc, direction desc, level asc
