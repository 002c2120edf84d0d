-- Macros that prepare an episode's diagnosis or procedure codes as one text, which the intake steps later split.

create macro list_as_codes(codes) as array_to_string(codes, ';');

-- In diagnosis_1, some extracts repeat the principal diagnosis, and others begin their secondary ones.
create macro unless_principal(code, principal) as case when trim(code) is distinct from trim(principal) then code end;

create macro most_codes() as 1000;

-- Counts the letters that are followed by a digit, because splitting a huge text into a list could exhaust the memory.
create macro count_codes(codes) as strlen(codes) - strlen(regexp_replace(codes, '[A-Za-z]([0-9])', '\1', 'g'));

create macro if_few_codes(codes) as
case when strlen(codes) <= most_codes() or count_codes(codes) <= most_codes() then codes end;

create macro why_too_many_codes() as format('has more codes than the limit of {:,} to an episode', most_codes());
