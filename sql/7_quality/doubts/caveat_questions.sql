-- One row per kind of possible data problem (`doubt`), with the question that a letter asks the hospital about it. A
-- file in doubts.parts may give a more exact question.
select * from (
    values
    (
        'basic_model',
        'Do you record emergencies, transfers and secondary diagnoses as you did before, and as other hospitals do?'
    ),
    ('began_recording', 'Since when has every outcome been recorded, and were earlier ones left out?'),
    ('current_rates', 'Do you choose the principal diagnosis in the same way as other hospitals do now?'),
    ('exclusions', 'Do you record the details that exclude patients from these figures as other hospitals do?'),
    ('few_deaths', 'Is every death recorded, and has the way of recording them changed?'),
    ('length_of_stay', 'Do you record very short and very long stays as other hospitals do?'),
    ('lost_episodes', 'Can you complete the records that have missing or unreadable details?'),
    ('missing_episodes', 'Have you sent the records of all patients, including those who survived?'),
    ('not_comparable', 'Is every outcome recorded, and do you treat a different kind of patient from the others?'),
    ('patient_ids', 'Does each patient have one identifier, written the same way on every stay?'),
    ('similar_hospitals', 'Do you take patients who are sicker, or less sick, than their diagnoses show?'),
    ('transfers', 'Which patients do you transfer to other hospitals, and how do you record that?'),
    ('uncoded_deaths', 'Can you supply the principal diagnosis of the patients who died without one recorded?'),
    ('unlinked_deaths', 'Are deaths after discharge still being matched to your patients'' records?'),
    ('without_transfers', 'Which patients do you transfer to other hospitals, and how do you record that?')
) as questions (doubt, usual_question)  -- noqa: AL05
