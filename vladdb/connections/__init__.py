"""URLs and database sessions, which reading and exporting share."""
