"""An agent loop with OpenAI's SDK. Set OPENAI_API_KEY, and run: python agent.py MODEL"""

import json
import sys
from typing import cast

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolParam

import pith_codec

TOOLS: list[ChatCompletionToolParam] = [
    {"type": "function", "function": {"name": "list_orders", "description": "Lists this week's orders."}},
]


def list_orders() -> str:
    return json.dumps([{"order": 7040 + i, "status": "late" if i == 9 else "shipped", "currency": "EUR"} for i in range(30)])


def ask(client: OpenAI, model: str, question: str) -> str | None:
    history: list[ChatCompletionMessageParam] = [{"role": "user", "content": question}]
    while True:
        messages = pith_codec.messages(history)  # The one line for Pith.
        reply = client.chat.completions.create(model=model, messages=messages, tools=TOOLS).choices[0].message
        if not reply.tool_calls:
            return reply.content
        history.append(cast(ChatCompletionMessageParam, reply))
        for call in reply.tool_calls:
            history.append({"role": "tool", "tool_call_id": call.id, "content": list_orders()})


if __name__ == "__main__":
    print(ask(OpenAI(), sys.argv[1], "Which order is late?"))
