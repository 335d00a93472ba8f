"""From files or a frame to a `Dataset`. Reading takes the plainest reading, and asks nothing."""
