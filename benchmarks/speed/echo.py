"""The yardstick: one tool that returns its argument, on the same SDK, with no token and no store."""

import socket

import uvicorn
from mcp.server import MCPServer
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

server = MCPServer("echo", log_level="WARNING")


@server.tool()
async def echo(text: str) -> str:
    return text


async def per_request(scope: Scope, receive: Receive, send: Send) -> None:
    """For Lambda, where nothing runs between requests."""
    manager = StreamableHTTPSessionManager(server._lowlevel_server, json_response=True, stateless=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    app = server.streamable_http_app(json_response=True, stateless_http=True)
    uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False)).run([listener])
