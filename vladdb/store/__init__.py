"""What outlives a build: the state, the lock and the published files."""
