"""The server: the only true game. Only `listener`, `thinkers` and `announce` touch asyncio."""
