"""What all commands are made with: their options, their output and their progress."""
