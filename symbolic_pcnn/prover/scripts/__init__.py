"""Finds proof scripts, runs them and gathers their verdicts."""
