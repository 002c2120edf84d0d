-- A model that an earlier release stored expected too many events, and has been corrected.
select
    indicator,
    model_id,
    'The risk model of an earlier release expected too many events, which made every unit look better. It has been '
    || 'corrected, so charts and alerts may have moved.' as message
from fits
where corrected
