"""Users' text and tables, as they really save and type them."""
