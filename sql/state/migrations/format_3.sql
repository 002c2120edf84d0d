-- Turns a copy of a state of format 2 into format 3.

-- The model of the diagnosis group `other` lacks the chapter as a term, so the next build fits it again.
update fits set closed = false
where ends_with(model_id, '/other');

-- Units' pasts lack these, so the next build that has the baseline's records fits them again.
alter table baseline_effects add column quarter_variance double;
alter table baseline_effects add column others_variance double;
alter table baseline_effects add column set_apart boolean;

alter table alerts add column cases_since integer;
alter table alerts add column observed_since integer;
alter table alerts add column expected_since double;
alter table alerts add column expected_from varchar;
alter table alerts add column reason varchar;

update alerts set
    reason = (
        select arg_max(detail, run_id) from alert_history
        where alert_history.alert_id = alerts.alert_id and change = alerts.state
    )
where state <> 'active';

alter table reviews add column answered_at timestamp;
alter table reviews add column retracts integer;

alter table findings add column from_format_2 boolean default true;

create table chart_settings (indicator varchar, unit varchar, key varchar, value varchar);
