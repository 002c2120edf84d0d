-- Each signal at its place on the curve.
select
    unit,
    case_number,
    vlad.discharged::varchar as discharged,
    round(vlad.vlad::double, 2) as vlad,
    direction,
    level,
    odds_ratio,
    review_from_case
from signals
inner join vlad using (indicator, unit, case_number)
where indicator = $indicator and ($units::varchar[] is null or unit in (select unnest($units::varchar[])))
order by unit, case_number, direction, level
