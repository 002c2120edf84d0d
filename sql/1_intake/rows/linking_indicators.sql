-- The indicators that follow patients across their episodes, for a rule, a look-back or the outcome.
select distinct indicator from used_columns
where column_name = 'patient_id' and required
