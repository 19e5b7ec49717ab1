"""A small LAN made of Linux network namespaces. It needs no root, and nothing leaves it."""

import shutil
import subprocess

from tests.support.fork_server import entering
from tests.support.processes import Process

_HOLD = ("sh", "-c", "echo ready; exec cat")  # a namespace lasts as long as its process


class NoNamespaces(Exception):
    pass


class Machine:
    def __init__(self, *unshare):
        self._processes = [Process(*unshare, *_HOLD)]
        self.pid = self._processes[0].pid
        self.inside = entering(self.pid)
        if (said := self._processes[0].expect(".+")[0]) != "ready":
            self.stop()
            raise NoNamespaces(said)

    def ip(self, *commands):
        done = subprocess.run(
            [*self.inside, "ip", "-batch", "-"],
            input="\n".join(commands),
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise NoNamespaces(done.stderr.strip())

    def run(self, *command):
        self._processes.append(Process(*self.inside, *command))
        return self._processes[-1]

    def stop(self):
        for process in reversed(self._processes):
            process.kill()


class Lan:
    """Machines on one switch. Each has an `eth0`."""

    def __init__(self):
        if missing := [tool for tool in ("unshare", "nsenter", "ip") if not shutil.which(tool)]:
            raise NoNamespaces(f"not installed: {', '.join(missing)}")
        self._switch = Machine("unshare", "--map-root-user", "--net")
        self._machines = []
        try:
            self._switch.ip(
                "link add switch type bridge mcast_snooping 0",
                "link set switch up",
                "link add trial type veth",
            )
        except NoNamespaces:
            self._switch.stop()
            raise

    def machine(self, address):
        machine = Machine(*self._switch.inside, "unshare", "--net")
        self._machines.append(machine)
        self._switch.ip(
            f"link add port{machine.pid} type veth peer name eth0 netns {machine.pid}",
            f"link set port{machine.pid} master switch up",
        )
        machine.ip("link set lo up", f"address add {address}/24 dev eth0", "link set eth0 up")
        return machine

    def run_on_switch(self, *command):
        """A process that sees every machine's packets."""
        return self._switch.run(*command)

    def cut(self, machine):
        """Its packets vanish while its interface stays up, as on bad Wi-Fi."""
        self._switch.ip(f"link set port{machine.pid} nomaster")

    def mend(self, machine):
        self._switch.ip(f"link set port{machine.pid} master switch")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for machine in (*self._machines, self._switch):
            machine.stop()
