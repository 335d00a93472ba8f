"""Templates, and what a teacher makes of them."""
