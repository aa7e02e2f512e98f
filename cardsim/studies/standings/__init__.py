"""Ratings as a table and a page. It is no study: `tournament` and `rate` share it."""
