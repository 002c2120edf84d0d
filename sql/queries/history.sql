-- One row per run, indicator and unit, for `vladdb history`: the published figures, and why they moved since the run
-- before. If a unit had no figure in a run, its row has only the `moves`.
select
    run_id,
    started_at,
    indicator,
    unit,
    from_date,
    to_date,
    unit_history.observed,
    unit_history.expected,
    band,
    verdict,
    verdict_label,
    list(struct_pack(cause, observed := unit_moves.observed, expected := unit_moves.expected))
    filter (where cause is not null) as moves
from unit_history
full join unit_moves using (run_id, indicator, unit)
inner join runs using (run_id)
group by all
