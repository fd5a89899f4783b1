#!/usr/bin/env python3
"""Usage: log_server.py FOLDER [FAULT,PATH,TIMES...]

Serves a folder on the loopback interface until its standard input ends, with TLS if there is a file
server.pem. It prints its URL, and adds a line for each request to the file `requests`. A fault
strikes the first TIMES requests for PATH: a status, `cut`, `stall`, `slow`, `bomb`, `moved` or `limit`.
A request for a range may also get the `whole` file, all of it as `gzip`, a `gzip-range` of that,
`wrong` bytes, or an `early` or `late` range. A `short` file lacks its last ten bytes, and one in
`members` is gzipped in two parts. As a proxy it only refuses, with the status of the path CONNECT.
"""

import gzip
import ssl
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

folder = Path(sys.argv[1])
faults = {path: [fault] * int(times) for fault, path, times in (word.split(",") for word in sys.argv[2:])}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_CONNECT(self):
        self.path = "CONNECT"
        self.do_GET()

    def do_GET(self):
        path = unquote(self.path.lstrip("/"))
        with open("requests", "a") as requests:
            requests.write(f"{path} {self.client_address[1]} {self.headers['User-Agent']} {time.time()}\n")
        fault = faults[path].pop() if faults.get(path) else ""
        if fault == "moved":
            return self.reply(302, b"", {"Location": f"file://{(folder / path).resolve()}"})
        if fault.isdigit():
            return self.reply(int(fault), b"no", {"Retry-After": "1"} if fault == "429" else {})
        if fault == "limit":
            return self.reply(429, b"Please give a contact", {"Retry-After": "999"})
        if not (folder / path).is_file():
            return self.reply(404, b"no", {})
        body = bytes(65 << 20) if fault == "bomb" else (folder / path).read_bytes()
        if fault == "short":
            return self.reply(200, body[:-10], {})
        if fault == "members":
            return self.reply(200, gzip.compress(body[:9]) + gzip.compress(body[9:]), {"Content-Encoding": "gzip"})
        if "entries" in path:
            return self.reply(200, gzip.compress(body, 1), {"Content-Encoding": "gzip"}, fault)
        headers = {"Content-Encoding": "gzip"} if fault.startswith("gzip") else {}
        body = gzip.compress(body, 1) if headers else body[::-1] if fault == "wrong" else body
        if "Range" not in self.headers or fault in ("whole", "gzip"):
            return self.reply(200, body, headers, fault)
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        first, last = max(0, first + {"early": -7, "late": 7}.get(fault, 0)), min(last, len(body) - 1)
        if first > last:
            return self.reply(416, b"", {"Content-Range": f"bytes */{len(body)}"})
        headers["Content-Range"] = f"bytes {first}-{last}/{len(body)}"
        self.reply(206, body[first:last + 1], headers, fault)

    def reply(self, status, body, headers, fault=""):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:len(body) // 2])
        time.sleep({"slow": 0.3, "stall": 600}.get(fault, 0))
        if fault == "cut":
            self.close_connection = True
        else:
            self.wfile.write(body[len(body) // 2:])

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 32

    def handle_error(self, *_):
        """Clients hang up on faults."""


server = Server(("127.0.0.1", 0), Handler)
is_secure = Path("server.pem").exists()
if is_secure:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("server.pem")
    server.socket = context.wrap_socket(server.socket, server_side=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"http{'s' * is_secure}://127.0.0.1:{server.server_port}", flush=True)
sys.stdin.read()
