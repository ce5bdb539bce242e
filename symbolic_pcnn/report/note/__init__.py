"""The errata note: one document, written as LaTeX or as Markdown."""
