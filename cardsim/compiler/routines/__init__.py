"""Native routines that are the same for every game but for its layout."""
