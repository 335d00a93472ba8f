"""The window: pages in a browser, served from this machine, that call the library."""
