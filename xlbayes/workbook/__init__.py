"""Pages, styles and charts, and how they become an xlsx file that carries its own values."""
