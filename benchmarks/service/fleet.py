"""Two server processes behind nginx on loopback, with the configuration that we ship."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from footfall import Client, local_server
from footfall.errors import UnavailableError

NGINX_CONF = Path(__file__).parents[2] / "deploy" / "nginx.conf"


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def running(*command: object, **options) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()


def wait_for_port(address: str, timeout_s: float = 30) -> None:
    host, port = address.split(":")
    deadline = time.monotonic() + timeout_s
    while True:
        with suppress(ConnectionError), socket.create_connection((host, port)):
            return
        assert time.monotonic() < deadline, f"nothing listens on {address}"
        time.sleep(0.05)


class Fleet:
    def __init__(self, stack: ExitStack, model: str | Path, folder: Path) -> None:
        self._stack, self._model, self._servers = stack, model, {}
        self.address, *self.backends = (free_address() for _ in range(3))
        for address in self.backends:
            self.start(address)
        text = NGINX_CONF.read_text().replace("127.0.0.1:50050", self.address)
        for number, address in enumerate(self.backends, 1):
            text = text.replace(f"10.0.0.{number}:50051", address)
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        temporary = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
        frame = f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
        (folder / "nginx.conf").write_text(f"{frame} http {{ access_log off; {temporary}\n{text} }}")
        stack.enter_context(running("nginx", "-e", folder / "nginx.log", "-c", folder / "nginx.conf"))
        wait_for_port(self.address)

    def start(self, address: str) -> None:
        self._servers[address] = self._stack.enter_context(
            local_server(self._model, options=[f"--listen={address}"])
        )

    def kill_holder(self) -> str:
        """SIGKILL the server that has a stream, and return its address."""
        while True:
            for address, server in self._servers.items():
                with suppress(UnavailableError), Client(address) as client:
                    if client.streams():
                        server.process.kill()
                        server.process.wait()
                        return address
            time.sleep(0.02)
