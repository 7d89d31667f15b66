"""Bedrock's Converse call on loopback, answered by a script, for the real adapter to talk to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hearthside.adapters import aws, bedrock

SLOW, REFUSED, THROTTLED, NOT_JSON = "slow", "refused", "throttled", "not json"


def _converse(content, stop):
    reply = {
        "output": {"message": {"role": "assistant", "content": [content]}},
        "stopReason": stop,
        "usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2},
        "metrics": {"latencyMs": 1},
    }
    return json.dumps(reply).encode()


@contextmanager
def scripted_bedrock(monkeypatch, script):
    """`script` gets a reflection's material and returns the answer, or one of the faults above."""
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            shape = request["toolConfig"]["tools"][0]["toolSpec"]["inputSchema"]["json"]["title"]
            untrusted = json.loads(request["messages"][0]["content"][0]["text"])["untrusted"]
            answer = script(json.loads(untrusted)) if shape == "Reflection" else REFUSED
            if answer == SLOW:
                over.wait()
            elif answer == THROTTLED:
                self.reply(429, b'{"message": "Too many requests"}')
            elif answer == NOT_JSON:
                self.reply(200, b"<html>")
            elif answer == REFUSED:
                self.reply(200, _converse({"text": "I can't help with that."}, "end_turn"))
            else:
                use = {"toolUseId": "t1", "name": "answer", "input": answer}
                self.reply(200, _converse({"toolUse": use}, "tool_use"))

        def reply(self, status, body):
            self.send_response(status)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(bedrock, "READ_SECONDS", 1)
        aws.client.cache_clear()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield bedrock.Bedrock("scripted")
        finally:
            over.set()
            server.shutdown()
            aws.client.cache_clear()
