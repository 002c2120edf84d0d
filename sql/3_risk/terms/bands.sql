-- The band of each whole age or score. A value below the first edge falls in the first band.
select
    indicator,
    variable_order,
    kind,
    values_banded.banded::integer as banded,
    coalesce(list_max(list_filter(lower_edges, lambda edge: edge <= banded)), lower_edges[1])::varchar as band
from risk_variables
cross join range(200) as values_banded (banded)
where lower_edges is not null
