-- What `vladdb history` lists: each figure that a run published, with the parts of its move since the run before.
-- A run in which a unit lost its figure has only the move.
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
