-- The principal code in each of principal_texts. It is empty where the text holds none.
select principal_texts.*, code as principal_code
from principal_texts
left join code_dictionary on principal_diagnosis = written and is_leading
