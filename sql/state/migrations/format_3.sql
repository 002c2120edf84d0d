-- Turns a copy of a state of format 2 into format 3.

-- The model of the diagnosis group `other` lacks the chapter as a term, so the next build fits it again.
update fits set closed = false
where ends_with(model_id, '/other');
