"""Help for whoever writes the rules: the formatter and the language server."""
