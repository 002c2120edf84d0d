-- One row per control limit whose false-alarm probabilities and detection times are published. Those are slower to
-- calculate than the threshold h, so this list is a step of its own, which a preview of the signals can leave empty.
select * from limits
where not is_pattern
