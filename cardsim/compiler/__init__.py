"""From the checked rules to machine code, and that code behind the step interface."""
