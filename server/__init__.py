"""The server: the only true game. Tables and conversations know neither sockets nor asyncio."""
