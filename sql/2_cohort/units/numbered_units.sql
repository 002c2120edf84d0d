-- One row per indicator and unit, with the number that its cases carry.
select distinct indicator, unit, unit_id from unit_ids
