-- One row per verdict that a unit can be given, with the words that readers are shown for it.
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
