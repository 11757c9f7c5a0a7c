"""Each provider's SDK writes a request, and its own types judge what Pith makes of that."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import anthropic
import locker_server
import openai
import pytest
from anthropic.types import MessageParam
from openai.types.chat import ChatCompletionMessageParam
from openai.types.responses import ResponseInputItemParam
from pydantic import TypeAdapter

RESULT = json.dumps([locker.model_dump() for locker in locker_server.lockers(30)], separators=(",", ":"))
PICTURE = "data:image/png;base64,AAAA"


def chat(url):
    call = {"id": "c1", "type": "function", "function": {"name": "lockers", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": [{"type": "text", "text": RESULT}, {"type": "image_url", "image_url": {"url": PICTURE}}]},
        {"role": "assistant", "tool_calls": [call, {**call, "id": "c2"}]},
        {"role": "tool", "tool_call_id": "c1", "content": RESULT},
        {"role": "tool", "tool_call_id": "c2", "content": [{"type": "text", "text": RESULT}]},
    ]
    openai.OpenAI(api_key="none", base_url=url).chat.completions.create(model="m", messages=messages, seed=2**63 - 1)
    return "messages", ChatCompletionMessageParam


def responses(url):
    parts = [{"type": "input_text", "text": RESULT}, {"type": "input_image", "image_url": PICTURE, "detail": "low"}]
    items = [
        {"role": "user", "content": RESULT},
        {"type": "function_call", "call_id": "c1", "name": "lockers", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c1", "output": RESULT},
        {"type": "custom_tool_call", "call_id": "c2", "name": "lockers", "input": "all"},
        {"type": "custom_tool_call_output", "call_id": "c2", "output": parts},
    ]
    openai.OpenAI(api_key="none", base_url=url).responses.create(model="m", input=items)
    return "input", ResponseInputItemParam


def anthropic_messages(url):
    use = {"type": "tool_use", "id": "c1", "name": "lockers", "input": {}}
    marked = {"type": "text", "text": RESULT, "cache_control": {"type": "ephemeral"}}
    results = [
        {"type": "tool_result", "tool_use_id": "c1", "content": RESULT},
        {"type": "tool_result", "tool_use_id": "c2", "content": [marked]},
    ]
    messages = [
        {"role": "user", "content": RESULT},
        {"role": "assistant", "content": [use, {**use, "id": "c2"}]},
        {"role": "user", "content": results},
    ]
    anthropic.Anthropic(api_key="none", base_url=url).messages.create(model="m", max_tokens=9, messages=messages)
    return "messages", MessageParam


@pytest.fixture
def provider():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b"{}")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield server


@pytest.mark.parametrize("send", [chat, responses, anthropic_messages])
def test_only_the_results_change(provider, run, send):
    member, message_type = send(f"http://127.0.0.1:{provider.server_port}")
    encoded = run("messages", stdin=provider.body)

    quoted = json.dumps(RESULT)
    assert (provider.body.count(quoted), encoded.count(quoted)) == (3, 1)
    assert run("messages", "--decode", stdin=encoded) == provider.body
    adapter = TypeAdapter(list[message_type])
    # The SDKs' lists are checked only as they are read, which writing them out does.
    adapter.dump_json(adapter.validate_python(json.loads(encoded)[member]), warnings=False)
