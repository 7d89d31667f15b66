"""Loopback servers for the rehearsal."""

import threading
from contextlib import contextmanager

from werkzeug import Request
from werkzeug.serving import WSGIRequestHandler, make_server


class _Quiet(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_request(self, *line):
        pass


@contextmanager
def serving(respond):
    """Yields the address at which `respond` turns each request into a response."""
    server = make_server("127.0.0.1", 0, Request.application(respond), threaded=True, request_handler=_Quiet)
    thread = threading.Thread(target=server.serve_forever, args=(0.05,))
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
