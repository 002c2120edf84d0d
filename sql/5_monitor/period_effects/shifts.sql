-- What the other units' results add to the log odds of each unit's cases, by month and diagnosis.
select period_effect_cells.* exclude (cell_id, risks), fitted_shifts.* exclude (cell_id), exp(shift) as shared_odds
from period_effect_cells
inner join fitted_shifts using (cell_id)
