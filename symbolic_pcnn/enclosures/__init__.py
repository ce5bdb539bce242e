"""Certified bounds on terms: intervals, Taylor models, domains and sup norms."""
