"""The class is the experiment: played games, pooled into one result."""
