"""What the pages of all studies are made with: templates, figures, words and files."""
