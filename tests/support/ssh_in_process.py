"""A server that answers SSH inside the test's own process."""

import asyncio
from contextlib import asynccontextmanager

import asyncssh

from president.evening.hosting import Listening
from tests.support.in_process import hosted


@asynccontextmanager
async def ssh_host(folder, **settings):
    """Gives the host's `Home`, and a function that connects a guest."""
    listening = {"listening": Listening("127.0.0.1", (0,), answers_ssh=True)}
    async with hosted(folder, given=listening, **settings) as home:
        port = home.hosting.bound_to.port

        def call(name="Eve"):
            unset = {"known_hosts": None, "client_keys": None, "agent_path": None, "config": None}
            return asyncssh.connect("127.0.0.1", port, username=name, password="", **unset)

        async with asyncio.timeout(60):
            yield home, call
