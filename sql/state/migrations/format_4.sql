-- Turns a copy of a state of format 3 into format 4.

-- The next build that has the baseline's records works these out. Without those records, a unit keeps the indicator's
-- case mix and the variation between quarters that was stored.
alter table volumes add column mean_risk double;
alter table volumes add column mean_variance double;
alter table baseline_effects add column multiplicative double;
alter table baseline_effects add column additive double;
alter table baseline_effects add column effect_error double;
alter table baseline_effects add column adjustment_error double;
alter table baseline_effects add column moved_from date;
alter table baseline_effects add column later_factor double;

update baseline_effects set
    multiplicative = 1,
    additive = coalesce(quarter_variance, 0),
    effect_error = conditional_variance,
    adjustment_error = coalesce(others_variance, 0);

alter table alerts add column main_diagnosis varchar;
alter table alerts add column kind varchar default 'signal';
alter table alerts add column event_name varchar;
alter table alerts add column check_data_reason varchar;
alter table alerts add column question varchar;

update alerts set check_data_reason = 'An earlier release found a possible data problem.'
where check_data_first;

-- Earlier releases took "Partly" in a workbook as the finding. Only a Yes is one. The answers themselves are kept.
update reviews set finding = null
where answers is not null and finding <> 'none' and not contains(answers, replace(finding, '_', ' ') || ': yes');

alter table reviews add column case_notes varchar;

-- A review was recorded for the unit that its alert had in the run that its writer saw.
alter table reviews add column recorded_for varchar;

update reviews set recorded_for = coalesce(
    (
        select arg_max(unit, run_id) from alert_history
        where alert_history.alert_id = reviews.alert_id and run_id <= seen_run_id
    ),
    (
        select unit from alerts
        where alerts.alert_id = reviews.alert_id
    )
);

-- Format 2 knew a finding by the words of its message. Its subject is one of those, or is empty.
create or replace table findings as
select distinct
    kind,
    indicator,
    unit,
    unnest(if(from_format_2, regexp_extract_all(subject, '\w[\w-]*(?:\.\w+)*') || [''], [subject])) as subject
from findings;

-- Format 1 kept Firth's penalised intercept, which expects too many events. Repeated steps find what to add to it, so
-- that the baseline's expected events equal its observed ones. A model whose case mix was not kept is fitted again.
create temporary table corrections as
with recursive rounds as (
    select indicator, model_id, events, 0 as round, 0::double as added from fits
    where from_format_1 and method = 'firth'

    union all

    select
        indicator,
        model_id,
        events,
        round + 1 as round,
        added + ln(events / sum(cases * risk / (risk + (1 - risk) * exp(-added)) order by risk)) as added
    from rounds
    inner join case_mix using (indicator, model_id)
    where round < 100
    group by indicator, model_id, events, rounds.round, rounds.added
)

select indicator, model_id, added from rounds
where round = 100;

update fits set closed = false
where
    from_format_1 and method = 'firth'
    and (indicator, model_id) not in (select (indicator, model_id) from corrections);

update fits set
    terms = list_transform(
        terms, lambda one: if(one.term = 'intercept', struct_update(one, estimate := one.estimate + added), one)
    )
from corrections
where fits.indicator = corrections.indicator and fits.model_id = corrections.model_id;

update case_mix set risk = risk / (risk + (1 - risk) * exp(-added))
from corrections
where case_mix.indicator = corrections.indicator and case_mix.model_id = corrections.model_id;

drop table corrections;
alter table fits drop column from_format_1;

create table unit_history (run_id integer);
create table unit_moves (run_id integer);
create table compared_months (indicator varchar);
create table verdicts (unit varchar);
create table arrivals (run_id integer);
