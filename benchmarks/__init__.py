"""cardsim's speed, as ratios of two sides measured in one run. See docs/explanation/performance.md."""
