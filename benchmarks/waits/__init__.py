"""How long a user waits for each command and documented call, beside another checkout."""
