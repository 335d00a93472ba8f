"""What a user can tell an analysis."""
