import copy
import json
import pickle
from collections import deque
from pathlib import Path

import pydantic
import pytest

import pith_codec


def history(*results):
    messages = [{"role": "user", "content": "Go on.", "seed": 2**64}]
    for i, result in enumerate(results):
        call = {"id": f"c{i}", "type": "function", "function": {"name": "orders", "arguments": "{}"}}
        messages += [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": f"c{i}", "content": result}]
    return messages


def test_the_bytes_are_the_commands(command, orders, tmp_path):
    assert pith_codec.encode(orders).encode() == command("encode", stdin=orders)
    text = pith_codec.encode(orders.decode(), profile="p", root="é", revision="v", minify=True, legend=False, max_version=1)
    assert text.encode() == command(
        "encode", *["--profile", "p", "--root", "é", "--revision", "v", "--minify", "--no-legend", "--max-version", "1"], stdin=orders
    )
    assert pith_codec.encode_binary(orders) == command("encode", "-e", "binary", stdin=orders)

    first, *others = json.loads(orders)["data"]
    dictionary, file = pith_codec.train(others), tmp_path / "d"
    file.write_bytes(command("train", "-", stdin="\n".join(map(json.dumps, others)).encode()))
    assert bytes(dictionary) == file.read_bytes()
    frame = pith_codec.encode_binary(json.dumps(first), dictionary=dictionary)
    assert frame == command("encode", "-e", "binary", "--dictionary", file, stdin=json.dumps(first).encode())
    assert bytes.fromhex(dictionary.id) in frame
    assert json.loads(pith_codec.decode(frame, dictionary=pickle.loads(pickle.dumps(dictionary)))) == first

    request = json.dumps(history(orders.decode(), orders.decode())).encode()
    assert pith_codec.messages(request) == command("messages", stdin=request) != request


@pytest.mark.parametrize("value", [None, True, 2**70, [1.5, "é😀\ud800"], {"a": {}}])
def test_values_come_back(value):
    assert json.loads(pith_codec.decode(pith_codec.encode(value))) == value


def test_text_comes_back_as_it_was_saved():
    for text in ["\ufeff[1,\r\n 2.50]", "1\n2\n", f'"{"a" * 300_000}"']:
        assert pith_codec.decode(pith_codec.encode(text)) == text
    frame = pith_codec.encode_binary('["é"]'.encode("utf-16"))
    assert (pith_codec.decode(frame), pith_codec.decode_bytes(frame)) == ('["é"]', '["é"]'.encode("utf-16"))


def test_refusals_have_codes_and_places():
    deep = []
    for _ in range(100_000):
        deep = [deep]
    for data, code in [("", "empty-input"), ([float("nan")], "json-not-finite"), ('"\ud800"', "not-unicode"), (deep, "too-deep")]:
        with pytest.raises(pith_codec.PithError) as refusal:
            pith_codec.encode(data)
        assert refusal.value.code == code
    with pytest.raises(ValueError, match="line 2") as refusal:
        pith_codec.encode("[1,\nx]")
    sent = pickle.loads(pickle.dumps(refusal.value))
    assert (sent.code, sent.line) == (refusal.value.code, 2)
    with pytest.raises(TypeError):
        pith_codec.encode({1, 2})


def test_messages_leave_their_argument_alone(orders):
    minified = json.dumps(json.loads(orders), separators=(",", ":"))
    given = history(minified, minified)
    smaller = pith_codec.messages(given)
    assert given == history(minified, minified) == pith_codec.decode_messages(smaller) == pith_codec.messages(given, exclude="ord*")
    assert len(smaller[-1]["content"]) < 200
    with pytest.warns(pith_codec.PithWarning, match="missing-text") as caught:
        pith_codec.messages(smaller[3:])
    assert caught[0].filename == __file__


def test_a_copy_of_a_conversation_goes_its_own_way(orders):
    conversation = pith_codec.Conversation()
    first = conversation.add(orders)
    branch, other = copy.deepcopy(conversation), copy.copy(conversation)
    assert conversation.add(orders) == branch.add(orders) == other.add(orders) != first
    assert conversation.add("No such order.") == "No such order."


class Order(pydantic.BaseModel):
    id: int
    status: str = "pending"


def test_a_model_keeps_its_defaults():
    assert pith_codec.decode(pith_codec.encode(Order(id=1))) == '{"id":1,"status":"pending"}'


def test_messages_hand_on_what_is_not_json(orders):
    picture = {"role": "user", "content": [{"type": "image", "source": {"data": Path("a.png")}}, Order(id=1)]}
    request = {"messages": deque([picture, *history(orders.decode())]), "response_format": Order, "tools": (marker := object())}
    smaller = pith_codec.messages(request)
    assert (smaller["response_format"], smaller["tools"]) == (Order, marker)
    assert smaller["messages"][0] is picture
    assert smaller["messages"][-1]["content"].startswith("pith2 ")
