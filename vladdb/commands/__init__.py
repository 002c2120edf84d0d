"""What each command does, as a short story."""
