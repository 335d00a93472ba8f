"""The three papers' printed figures, beside the engine's."""
