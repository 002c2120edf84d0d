"""The steps of a build that SQL cannot do: regression fits, linear solves and distribution functions.

A function marked `@step` makes the table that it is named after, from the tables that its parameters name. Those hold
counts and sums, and never individual episodes.
"""
