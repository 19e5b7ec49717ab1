"""What happens at a table, as sentences for both faces."""
