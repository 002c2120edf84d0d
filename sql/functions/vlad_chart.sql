-- The VLAD and one risk-adjusted CUSUM limit, for a table with unit, case_number, observed and expected.
create or replace macro vlad_chart(table_name, odds_ratio, h, reset := 'zero', head_start := 0) as table
    with given as (
        select unit, case_number, observed, expected from $checked_cases
    ),

    charts as (
        select unit, (row_number() over (order by unit))::integer as chart_id from given
        group by unit
    ),

    numbered as (
        select
            chart_id,
            given.*,
            (row_number() over in_order)::integer as place,
            (sum(expected::decimal(18, 17) - observed) over in_order)::double as vlad
        from given
        inner join charts using (unit)
        window in_order as (partition by chart_id order by case_number rows unbounded preceding)
        qualify case
            when
                case_number is null
                then error(concat('Every case needs a case_number, but unit ', unit, ' lacks one.'))
            when typeof(case_number) = 'VARCHAR' then error('case_number is text, in which 10 comes before 9. Cast it.')
            when case_number = lag(case_number) over in_order
                then error(concat('Unit ', unit, ' has case_number ', case_number, ' twice. Give each case its own.'))
            else true
        end
    ),

    series as (
        select
            chart_id as series_id,
            chart_id,
            0 as cases_before,
            case
                when odds_ratio > 0 and odds_ratio <> 1 and isfinite(odds_ratio::double) then odds_ratio::double
                else error('odds_ratio must be above 0 and not 1, such as 2 for worse results or 0.5 for better.')
            end as odds_ratio,
            case when h > 0 and isfinite(h::double) then h::double else error('h must be above 0, such as 4.5.') end
                as h,
            case
                when reset in ('zero', 'half', 'carry') then reset else error('reset must be zero, half or carry.')
            end as reset,
            case
                when head_start >= 0 and head_start < 1 then head_start::double
                else error('head_start is a share of h, from 0 to under 1.')
            end as head_start
        from charts
    ),

    cusum_cases as (
        select chart_id, place as case_number, place = 1 as opens_segment, observed, expected from numbered
    )

    select
        unit,
        numbered.case_number,
        observed,
        expected,
        vlad,
        cusum,
        vlad + (cusum - h) / ln(odds_ratio) as limit_value,
        cusum >= h as is_signal
    from numbered
    inner join $cusums as walked on numbered.chart_id = walked.chart_id and place = walked.case_number
    order by numbered.chart_id, place;
