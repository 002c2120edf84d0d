-- Draws of each variance, numbered alike within a model. Under laplace, draw 0 is the estimate itself.
select indicator, model, depth, generate_subscripts(draws, 1) as draw, unnest(draws) as variance
from profile_levels

union all

select indicator, model, depth, 0 as draw, estimate as variance
from profile_levels
where estimate is not null
