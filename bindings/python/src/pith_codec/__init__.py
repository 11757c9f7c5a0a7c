"""JSON in fewer tokens for a model and fewer bytes for a wire, and the very same JSON back.

Wherever JSON is taken, a str or bytes is JSON text, and any other value counts as what json.dumps makes of it.
"""

from ._conversation import Conversation, ConversationReader, decode_messages, messages
from ._dictionary import Dictionary, train
from ._errors import PithError, PithWarning
from ._options import Limits
from ._projection import decode, decode_bytes, encode, encode_binary

__all__ = [
    "Conversation",
    "ConversationReader",
    "Dictionary",
    "Limits",
    "PithError",
    "PithWarning",
    "decode",
    "decode_bytes",
    "decode_messages",
    "encode",
    "encode_binary",
    "messages",
    "train",
]
