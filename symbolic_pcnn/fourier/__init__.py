"""Fourier series of a profile on [0, 1): exact where possible, certified otherwise."""
