export type { Bytes, Json } from './bytes.js';
export { Conversation, ConversationReader, decodeMessages, messages } from './conversation.js';
export type { ConversationOptions, MessagesOptions, Rewritten } from './conversation.js';
export { Dictionary, train } from './dictionary.js';
export { PithError } from './error.js';
export type { Limits, Options } from './options.js';
export { decode, decodeBytes, encode, encodeBinary } from './projection.js';
export type { BinaryOptions, DecodeOptions, EncodeOptions } from './projection.js';
