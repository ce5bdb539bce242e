"""Certifies a network from its weights alone. It never imports the builder."""
