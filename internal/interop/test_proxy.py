import asyncio
import json
import subprocess
import sys

import locker_server
import pytest
from mcp import Client, StdioServerParameters

SERVER = [sys.executable, locker_server.__file__]


@pytest.fixture(scope="module", params=["stdio", "http"])
def server_flags(request):
    if request.param == "stdio":
        yield ["--", *SERVER]
        return
    with subprocess.Popen([*SERVER, "http"], stdout=subprocess.PIPE, text=True) as server:
        yield ["--url", f"http://127.0.0.1:{int(server.stdout.readline())}/mcp"]
        server.kill()


def expected(count):
    return [locker.model_dump() for locker in locker_server.lockers(count)]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_list_comes_as_one_projection_and_a_long_one_in_pages(pith, run, server_flags, mode):
    async def use():
        proxy = StdioServerParameters(command=pith, args=["proxy", "--max-tokens", "1000", *server_flags])
        async with Client(proxy, mode=mode, read_timeout_seconds=60) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["lockers", "pith_more"]

            result = await client.call_tool("lockers", {"count": 30})
            assert result.structured_content is None
            (block,) = result.content
            assert [json.loads(line) for line in run("decode", stdin=block.text).splitlines()] == expected(30)

            pages = [await client.call_tool("lockers", {"count": 500})]
            while cursor := pages[-1].content[-1].text.partition("cursor=")[2]:
                pages.append(await client.call_tool("pith_more", {"cursor": cursor}))
            return [page.content[0].text for page in pages]

    pages = asyncio.run(use())
    views = [page if page.startswith("[") else run("decode", stdin=page) for page in pages]
    assert len(pages) > 2
    assert [locker for view in views for locker in json.loads(view)] == expected(500)
