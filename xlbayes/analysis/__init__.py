"""From a lab's or a clinic's own files to results."""
