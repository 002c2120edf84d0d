"""The steps that SQL cannot do: regression fits, linear solves and distribution functions. They see only counts."""
