"""Who hosts an evening, and how the others find them."""
