"""The server: the only true game. Tables and sessions know neither sockets nor asyncio."""
