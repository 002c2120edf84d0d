-- What readers are shown for each verdict.
select * from (
    values
    ('got_worse', 'Got worse'),
    ('high', 'Higher than expected'),
    ('signal', 'Signal to review'),
    ('check_data', 'Check the data first'),
    ('not_comparable', 'Not comparable'),
    ('low', 'Lower than expected'),
    ('too_few_cases', 'Too few cases to tell'),
    ('as_expected', 'As expected')
) as labels (verdict, label)  -- noqa: AL05
