-- One row per control limit whose false-alarm probabilities and detection times are published. Those are slower to
-- calculate than the threshold h, so this list is a step of its own, which a preview of the signals can leave empty.
select * from limits
-- A pattern limit belongs to the unpublished CUSUM that tests whether an alert shows a change.
where not is_pattern
