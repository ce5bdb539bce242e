"""Runs Coq: builds a development, and audits its theorems."""
