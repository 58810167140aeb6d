"""`peakbench synthesize`: asking a model for drafts, and keeping those that work."""
