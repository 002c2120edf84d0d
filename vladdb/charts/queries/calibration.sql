-- Observed and expected rates in each group of risk.
select period, cases, observed, expected, observed / cases as observed_rate, expected / cases as expected_rate
from calibration
where indicator = $indicator
order by period, risk_group
