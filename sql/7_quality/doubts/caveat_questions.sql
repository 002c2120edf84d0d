-- What to ask a hospital about each kind of data problem. A file of doubts.parts may give a more exact question.
select * from (
    values
    ('baseline_moved', 'Was every outcome recorded throughout the baseline, and what changed during it?'),
    (
        'basic_model',
        'Are emergencies, transfers and secondary diagnoses recorded as before, and as at other hospitals?'
    ),
    ('began_recording', 'Since when has every outcome been recorded, and were earlier ones left out?'),
    ('current_rates', 'Do you choose the principal diagnosis in the same way as other hospitals do now?'),
    ('exclusions', 'Are the flags and diagnoses that leave patients out recorded as they are elsewhere?'),
    ('few_deaths', 'Is every death recorded, and has the way of recording them changed?'),
    ('length_of_stay', 'Are very short and very long stays recorded as they are elsewhere?'),
    ('lost_episodes', 'Can the episodes with empty or unreadable values be completed?'),
    ('missing_episodes', 'Have the records of all patients been sent, survivors included?'),
    ('not_comparable', 'Is every outcome recorded, or are the patients of another kind than elsewhere?'),
    ('patient_ids', 'Does each patient have one identifier, written the same way on every stay?'),
    ('similar_hospitals', 'Do you take patients who are sicker, or less sick, than their diagnoses show?'),
    ('transfers', 'Which patients are transferred out, where to, and is that recorded as it is elsewhere?'),
    ('uncoded_deaths', 'Can the deaths with no principal diagnosis be given one?'),
    ('unlinked_deaths', 'Are deaths after discharge still linked to the stays?'),
    ('without_transfers', 'Which patients are transferred out, where to, and is that recorded as it is elsewhere?')
) as questions (doubt, usual_question)  -- noqa: AL05
