"""Filters, their factorizations, circulant matrices and lattices."""
