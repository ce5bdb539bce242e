"""The periodic CNN, its certificate format and its export."""
