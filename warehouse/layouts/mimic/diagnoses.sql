-- One row per secondary ICD-10 diagnosis.
select hadm_id as episode_id, icd_code as code
from diagnoses_icd
where icd_version = '10' and seq_num <> '1'
