"""Tables, methods, reports and figures."""
