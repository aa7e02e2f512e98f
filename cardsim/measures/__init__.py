"""Pure functions of records. Each reduces a batch to a small summary, and summaries add up exactly."""
