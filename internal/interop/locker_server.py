"""An MCP server for the tests: on stdio, or with the argument "http" on a loopback port that it prints."""

import socket
import sys

import uvicorn
from mcp.server import MCPServer
from pydantic import BaseModel


class Locker(BaseModel):
    number: int
    site: str
    is_free: bool


server = MCPServer("lockers", log_level="WARNING")


def lockers(count: int) -> list[Locker]:
    sites = ["north gate", "harbour", "old town"]
    return [Locker(number=100 + i, site=sites[i % 3], is_free=i % 4 == 0) for i in range(count)]


if __name__ == "__main__":
    server.add_tool(lockers)
    if sys.argv[1:] == ["http"]:
        listener = socket.create_server(("127.0.0.1", 0))
        print(listener.getsockname()[1], flush=True)
        uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="warning")).run([listener])
    else:
        server.run()
