{# The keys that are repeated or partly empty. #}
{% test vladdb_key(model, key) %}
select "{{ key | join('", "') }}"
from {{ model }}
group by all
having count(*) > 1 or "{{ key | join('" is null or "') }}" is null
{% endtest %}
