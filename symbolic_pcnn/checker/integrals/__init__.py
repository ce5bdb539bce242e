"""Trusted: integrals over a network's linear regions. No verdict of `check` rests on them."""
