"""The numbers that both ends agree on. Times are in seconds."""

# The numbers that a `hello` may list. They name one and the same behaviour.
VERSIONS = (1, 2)
DEFAULT_PORT = 7531
DEFAULT_TABLE = "salon"

CLIENT_FRAME_BYTES = 16 * 1024
SERVER_FRAME_BYTES = 256 * 1024
# msgpack allocates an array from its header alone, so lengths need caps of their own.
CLIENT_ITEMS = 256
SERVER_ITEMS = 4096

NAME_CHARS = 16
TABLE_NAME_CHARS = 32
CHAT_CHARS = 200
MAX_ROUNDS = 1_000_000
MAX_TARGET = 1_000_000

PING_AFTER = 3.0
DROP_AFTER = 10.0
HELLO_WITHIN = 10.0  # a TLS handshake, and its wait for its turn, count in this
HANDSHAKES_PER_SECOND = 400

MESSAGES_PER_SECOND = 30
MESSAGE_BURST = 100
REFUSALS_BEFORE_CLOSE = 500
CHATS_PER_SECOND = 1
CHAT_BURST = 8
NAMES_OF_AN_ADDRESS = 3  # an address may chat as much as this many names
PROBES_PER_SECOND = 2
PROBE_BURST = 8
GUESSES_PER_SECOND = 3

UNSENT_BYTES = 512 * 1024
MAX_CONNECTIONS = 2000
MAX_TABLES = 500
MAX_WATCHERS = 100
LISTED_TABLES = 50
# Keeps `state` the same size however long a match runs.
SHEET_ROUNDS = 100

# Bots wait this long before closing a carré out of turn, so that people get their chance.
REACTION_TIME = 1.3
# And this long for someone who must hear of the carré, and then type its cards.
TYPING_TIME = 6
