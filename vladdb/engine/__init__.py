"""Runs the graph of steps, and publishes what it makes."""
