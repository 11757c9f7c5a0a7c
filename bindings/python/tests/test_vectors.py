import json
from base64 import b64decode
from pathlib import Path

import pytest

import pith_codec

VECTORS = Path(__file__).parents[3] / "schemas/vectors"


def cases(*names):
    found = [(name, vector) for name in names for vector in json.loads((VECTORS / f"{name}.json").read_bytes())]
    return pytest.mark.parametrize("vector", [pytest.param(vector, id=f"{name}/{vector['name']}") for name, vector in found])


def member(vector, name):
    if f"{name}_base64" in vector:
        return b64decode(vector[f"{name}_base64"])
    return vector[name].encode() if name in vector else None


def options(vector):
    return {"limits": pith_codec.Limits(**vector.get("limits", {})), **vector.get("expect", {})}


def outcome(work):
    try:
        return work()
    except pith_codec.PithError as error:
        return error.code


@cases("text", "text2", "binary", "binary2", "semaprax")
def test_projections(vector):
    def decode():
        dictionaries = [pith_codec.Dictionary(b64decode(file)) for file in vector.get("dictionaries_base64", [])]
        given = {"digest": vector.get("digest"), "base": member(vector, "base"), "key": member(vector, "key"), **options(vector)}
        return pith_codec.decode_bytes(member(vector, "projection"), dictionary=dictionaries, **given)

    assert outcome(decode) == vector.get("code", member(vector, "view"))


@cases("conversation")
def test_conversations(vector):
    reader = pith_codec.ConversationReader(**options(vector))
    assert outcome(lambda: [reader.read(text) for text in vector["texts"]]) == vector.get("code", vector.get("results"))
