-- One finding if the extract has exact copies of rows, to say that each counts once. Copies do not count towards
-- `max_rejected`, the limit on rejected rows above which the build stops.
select
    count(*) as affected,
    format('{:,} rows are copies of others, such as episode {}. Each episode counts once.', affected, min(episode_id))
        as message
from harmless_rejections
where starts_with(reason, 'is repeated')
having count(*) > 0
