"""Profiles and ridge functions: Fourier coefficients and certified enclosures."""
