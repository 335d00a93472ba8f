"""The charts that several sheets and reports share."""
