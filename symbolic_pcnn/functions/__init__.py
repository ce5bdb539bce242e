"""Profiles and ridge functions: the SymPy face of a term."""
