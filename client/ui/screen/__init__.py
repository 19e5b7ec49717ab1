"""The full-screen face. Scenes hold state and read keys; the other modules only draw."""
