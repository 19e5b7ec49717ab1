"""What one SSH guest may use of the host's computer. docs/playing/ssh.md states them."""

CONNECTIONS = 40
CONNECTIONS_OF_AN_ADDRESS = 16
LOG_IN_WITHIN = 90  # ssh's question about the host's key is asked within this
WRONG_ANSWERS = 3
WIDEST, TALLEST = 200, 60
PASTE_CHARS = 4096
TYPED_PER_SECOND = 1000
UNSENT_BYTES = 256 * 1024
AWAY_AFTER = 4
HUNG_UP_AFTER = 60
THINKING_SECONDS = 30
THINKING_SECONDS_A_MINUTE = 15
