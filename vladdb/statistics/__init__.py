"""The statistical methods that the Python steps use. They work on arrays of counts, and never query the database."""
