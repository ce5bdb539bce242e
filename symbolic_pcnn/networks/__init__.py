"""The network and the certificate as users hold them, in SymPy numbers."""
