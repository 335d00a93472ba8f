"""An assignment as a quiz that Moodle marks."""
