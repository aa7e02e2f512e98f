"""From the checked tree to native code. Each module adds one family of forms to the class before it."""
