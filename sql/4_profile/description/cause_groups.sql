-- The groups of the paper's Table 2, as ranges of three-character ICD-10 codes. The circulatory chapter has blocks.
with chapters (cause, first_code, last_code) as (
    values
    ('Certain infectious and parasitic diseases', 'A00', 'B99'),
    ('Neoplasms', 'C00', 'D48'),
    ('Endocrine, nutritional and metabolic diseases', 'E00', 'E90'),
    ('Diseases of the nervous system, mental and behavioural disorders', 'F00', 'G99'),
    ('Diseases of the circulatory system', 'I00', 'I99'),
    ('Diseases of the respiratory system', 'J00', 'J99'),
    ('Diseases of the digestive system', 'K00', 'K93'),
    ('External causes of morbidity and mortality', 'V01', 'Y98')
),

blocks (cause, first_code, last_code) as (
    values
    ('Other and unspecified disorders of the circulatory system', 'I00', 'I04'),
    ('Chronic rheumatic heart diseases', 'I05', 'I09'),
    ('Hypertensive diseases', 'I10', 'I19'),
    ('Ischaemic heart diseases', 'I20', 'I25'),
    ('Pulmonary heart disease and diseases of pulmonary circulation', 'I26', 'I29'),
    ('Other forms of heart disease', 'I30', 'I59'),
    ('Cerebrovascular diseases', 'I60', 'I69'),
    ('Diseases of arteries, arterioles and capillaries', 'I70', 'I79'),
    ('Diseases of veins, lymphatic vessels and lymph nodes', 'I80', 'I89'),
    ('Other and unspecified disorders of the circulatory system', 'I90', 'I99')
)

select
    chapters.cause as chapter,
    blocks.cause as block,
    coalesce(blocks.first_code, chapters.first_code) as first_code,
    coalesce(blocks.last_code, chapters.last_code) as last_code
from chapters
left join blocks on blocks.first_code between chapters.first_code and chapters.last_code
