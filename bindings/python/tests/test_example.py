import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pith_codec


def test_the_agent_sends_smaller_results():
    requests = []

    class Provider(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"])
            call = {"id": f"c{len(requests)}", "type": "function", "function": {"name": "list_orders", "arguments": "{}"}}
            message = {"role": "assistant", **({"tool_calls": [call]} if len(requests) < 3 else {"content": "7049"})}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"index": 0, "message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {**os.environ, "OPENAI_API_KEY": "none", "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "127.0.0.1"}
        printed = subprocess.check_output([sys.executable, Path(__file__).parents[1] / "examples/agent.py", "m"], env=env, timeout=60)
        server.shutdown()

    sent, plain = requests[-1], pith_codec.decode_messages(requests[-1])
    assert printed == b"7049\n"
    assert sent[:3] == requests[1]
    assert json.loads(plain[-1]["content"])[9] == {"order": 7049, "status": "late", "currency": "EUR"}
    assert len(json.dumps(sent)) < len(json.dumps(plain)) / 2
