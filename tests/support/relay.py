"""A relay on loopback to the test server, which can break a connection at its COMMIT."""

import select
import socket
import socketserver
from contextlib import contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    cut = None
    """For the next commit: "before" it reaches the server, or "after"."""
    is_down = False

    def on_cut(self):
        pass

    def finish_request(self, client, _):
        if self.is_down:
            return
        with socket.create_connection(self.upstream) as server, suppress(ConnectionError):
            while True:
                for source in select.select([client, server], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    if self.cut and source is client and b"COMMIT\0" in data:
                        cut, self.cut = self.cut, None
                        if cut == "after":
                            server.sendall(data)
                            server.recv(65536)
                        server.close()
                        self.on_cut()
                        return
                    (server if source is client else client).sendall(data)


@contextmanager
def relay_to(url):
    parts = urlsplit(url)
    with Relay(("127.0.0.1", 0), None) as relay:
        relay.upstream = parts.hostname, parts.port or 5432
        netloc = f"{parts.netloc.rpartition('@')[0]}@127.0.0.1:{relay.server_address[1]}"
        relay.url = parts._replace(netloc=netloc).geturl() + "&sslmode=disable"
        Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
