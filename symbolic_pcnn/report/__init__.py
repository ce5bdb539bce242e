"""Terminal and HTML output: the only code that formats results."""
