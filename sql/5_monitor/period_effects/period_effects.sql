-- One row per unit, monitored month and diagnosis, with its period effect: how the other units' log odds changed from
-- their own baselines. `shared_odds` is the same as an odds ratio. Charts against a unit's own baseline apply it, so
-- that a change at all hospitals, such as an epidemic, is not taken for a change at one.
select
    period_effect_cells.* exclude (cell_id, risks),
    fitted_period_effects.* exclude (cell_id),
    exp(period_effect) as shared_odds
from period_effect_cells
inner join fitted_period_effects using (cell_id)
