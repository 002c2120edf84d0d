-- A sensitivity variation has no charts by group.
select * from group_pasts
where false
