"""Shows each thing in the face that suits the terminal. A command loads only what it shows."""
