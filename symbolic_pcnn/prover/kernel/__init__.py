"""Decides whether a formula follows from hypotheses. Every `passed` step rests on this."""
