"""Fourier analysis of a ridge function with several directions."""
