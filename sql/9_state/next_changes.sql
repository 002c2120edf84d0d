-- Every change that has been announced.
select * from changes
