"""From the files that students handed in to grades."""
