-- One row per profile and unit type: whether to act on all units or on particular ones. Units are worth singling out
-- when their ICC and the AUC that their own residuals add both reach their thresholds. The ICC alone would not do:
-- wards that are all alike inherit that of their hospitals. The gain is measured on the fitted cases, where noise adds
-- to it, so it counts only if some unit clearly differs from the average. The rate says how pressing action is.
with model_3 as (
    select indicator, depth, converged, icc, icc_lower, icc_upper, profile_auc.auc_change as auc_gain
    from profile_variances
    inner join profile_models using (indicator, model)
    inner join profile_auc using (indicator, model, unit_type)
    where model = 3 and icc is not null
),

totals as (
    select indicator, event_name, cases, events from indicators
),

leagues as (
    select indicator, unit_type, bool_or(band <> 'as_expected') as any_differs from league_ranks
    group by all
),

figures as (
    select
        indicator,
        unit_type,
        depth,
        outer_type,
        event_name,
        events / nullif(cases, 0) as rate,
        rate_threshold,
        icc,
        icc_lower,
        icc_upper,
        icc_threshold,
        auc_gain,
        auc_gain_threshold,
        converged,
        icc >= icc_threshold and auc_gain >= auc_gain_threshold as reaches_both,
        case
            when icc is null or not converged then 'unknown'
            when reaches_both and any_differs then 'particular_units'
            when icc >= icc_threshold or (auc_gain >= auc_gain_threshold and any_differs) then 'mixed'
            else 'all_units'
        end as verdict
    from profile_unit_types
    inner join profiles using (indicator)
    inner join totals using (indicator)
    left join model_3 using (indicator, depth)
    left join leagues using (indicator, unit_type)
),

phrases as (
    select
        *,
        format('The overall rate of {} is {:.1f}%', event_name, 100 * rate) || case
            when rate > rate_threshold then ', above the threshold'
            when rate <= rate_threshold then ', within the threshold'
            else ''
        end as rate_words,
        format('(ICC {:.1f}%, AUC gain {:.3f})', 100 * icc, round(auc_gain, 3) + 0) as evidence,
        case
            when verdict = 'particular_units' and rate > rate_threshold
                then 'act on every {0}, and most on those at the high end of the league table'
            when verdict = 'particular_units' then 'act on the particular ones at the high end of the league table'
            when rate > rate_threshold then 'act on every {0} alike, not on particular ones'
            when rate <= rate_threshold then 'no general action is called for, and any should address every {0} alike'
            else 'any action should address every {0} alike, not particular ones'
        end as advice,
        case
            when verdict = 'particular_units' then 'the {0} matters to a patient''s outcome'
            when reaches_both then 'the case for singling out any {0} is weak, as none differs clearly from the average'
            when verdict = 'mixed'
                then 'the case for singling out any {0} is weak, with only one of two thresholds reached'
            else 'the {0} matters little to a patient''s outcome'
        end as finding
    from figures
)

select
    indicator,
    unit_type,
    depth,
    verdict,
    case
        when not converged then 'There is no reading, because model 3 did not converge. See the warnings.'
        when icc is null then format('These data cannot say whether the {} matters. See the warnings.', unit_type)
        else format('{}, and {} {}: {}.', rate_words, format(finding, unit_type), evidence, format(advice, unit_type))
    end as reading,
    format(
        'A {} is singled out only at an ICC of at least {:g}% together with an AUC gain of at least {:g}. {}',
        unit_type,
        100 * icc_threshold,
        auc_gain_threshold,
        coalesce(format('A rate above {:g}% calls for action.', 100 * rate_threshold), 'No acceptable rate is set.')
    ) as thresholds,
    concat_ws(
        ' ',
        case
            when icc_lower < icc_threshold and icc_threshold <= icc_upper then format(
                'The ICC''s 95% interval, {:.1f}% to {:.1f}%, spans its threshold.', 100 * icc_lower, 100 * icc_upper
            )
        end,
        case when depth = 2 then format('The ICC includes the share of the {}.', outer_type) end,
        'The gain in AUC was measured on the fitted cases, so it would be smaller for new patients.',
        format('A low ICC never cancels a signal: one {} can differ from the rest while most are alike.', unit_type)
    ) as caveats,
    rate,
    rate_threshold,
    icc,
    icc_threshold,
    auc_gain,
    auc_gain_threshold
from phrases
order by indicator, depth
