"""Serves /MILLISECONDS/ANYTHING after that delay, as a slow remote site would. It ends with its input."""

import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class SlowPage(BaseHTTPRequestHandler):
    def do_GET(self):
        if not (delay_ms := self.path.split("/")[1]).isdigit():
            self.send_error(404)
            return
        time.sleep(int(delay_ms) / 1000)
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"Here at last.\n")

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 8751), SlowPage)
server.handle_error = lambda *_: None  # A killed server leaves its requests unread.
threading.Thread(target=server.serve_forever, daemon=True).start()
print("listening", flush=True)
sys.stdin.read()
