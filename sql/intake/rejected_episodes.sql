-- What can be read of each rejected row that an indicator might have used. A repeated row whose first copy is kept is
-- no loss.
select episode_key, discharged, details[1] as detail
from episode_ledger
inner join episode_faults on episode_ledger.rowid = episode_key
where reason not like '%first copy is kept' and details is not null
