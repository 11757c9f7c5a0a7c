// docs/binary-format.md, "Deltas".
import { Reader } from './reader.mjs';
import { Refusal } from './refusal.mjs';
import { badStream } from './streams.mjs';

/**
 * @param {import('./streams.mjs').Streams} streams
 * @param {Buffer} base
 * @param {number} size The declared size of the view.
 */
export function applyDelta(streams, base, size) {
  const edits = new Reader(streams.edits);
  const inserts = new Reader(streams.inserts);
  const all = Buffer.concat([base], base.length + size);
  let end = base.length;
  let source = 0;
  /** @param {number} length */
  const checkRoom = (length) => {
    if (end + length > all.length) throw new Refusal('expansion', 'the view grows past its declared size');
  };

  while (edits.left > 0) {
    const inserted = inserts.bytes(edits.varint());
    checkRoom(inserted.length);
    end += inserted.copy(all, end);
    const length = edits.varint();
    if (length === 0) {
      if (inserted.length === 0 || edits.left > 0) throw badStream('a step copies nothing');
      break;
    }
    source += Number(edits.signed());
    if (source < 0 || source >= end || (source < base.length && source + length > base.length)) {
      throw new Refusal('bad-reference', 'a copy is out of range');
    }
    checkRoom(length);
    for (let i = 0; i < length; i++) all[end++] = all[source++];
  }
  if (inserts.left > 0) throw badStream('inserts has bytes left over');
  return all.subarray(base.length, end);
}
