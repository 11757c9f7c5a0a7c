// docs/binary-format.md, "Columns".
import { isValidUtf8, toUnicode } from './bytes.mjs';
import { Container, NUMBER, number, other, string } from './canonical.mjs';
import { checkDepth, run } from './nesting.mjs';
import { Reader, toSigned } from './reader.mjs';
import { Refusal } from './refusal.mjs';
import { badStream } from './streams.mjs';

/**
 * @typedef {import('./canonical.mjs').Value} Value
 * @typedef {{content: string, column: Column}} Key
 *
 * @typedef {object} Column
 * @property {Reader} ops
 * @property {Reader} numbers
 * @property {Reader} text
 * @property {bigint} integer
 * @property {bigint[]} earlier
 * @property {number} reference
 * @property {string} string
 * @property {Value[]} recent
 * @property {Key[][]} lists
 * @property {Column} [elements]
 * @property {Column} [keys]
 */

/**
 * @template Result
 * @typedef {import('./nesting.mjs').Call<Result>} Call
 */

const MAX_COLUMNS = 4096;
export const CONSTANTS = [other('null'), other('false'), other('true'), string(''), other('[]', 1), other('{}', 1)];

export class ColumnDecoder {
  /** @type {Column[]} */
  #columns = [];
  /** @type {Value[]} */
  #kept = [];
  /** @type {Key[]} */
  #keys = [];
  /** @type {Key[][]} */
  #lists = [];
  #last = '';
  #produced = 0;
  #segmented;
  #hex;
  #bounds;
  #version;

  /**
   * @param {import('./streams.mjs').Streams} streams
   * @param {import('./canonical.mjs').Bounds} bounds
   * @param {number} version
   */
  constructor(streams, bounds, version) {
    const ops = new Reader(streams.ops);
    const tables = [readTable(ops), readTable(ops), readTable(ops)];
    this.#segmented = [ops, new Reader(streams.numbers), new Reader(streams.text)].map((shared, i) => ({
      own: new Map(tables[i].map(({ column, length }) => [column, new Reader(shared.bytes(length))])),
      shared,
    }));
    this.#hex = new Reader(streams.hex);
    this.#bounds = bounds;
    this.#version = version;
    this.#newColumn();
    this.#newColumn();
  }

  /** @param {number} values The length of the sequence, or 0. */
  expand(values) {
    const [top] = this.#columns;
    const { json, depth } = run(values > 0 ? this.#elements('sequence', values, top, 0) : this.#value(top, 0));
    this.#bounds.checkLength(json.length);
    checkDepth(depth, this.#bounds.depth);
    const readers = [this.#hex, ...this.#segmented.flatMap(({ own, shared }) => [shared, ...own.values()])];
    if (readers.some(({ left }) => left > 0)) throw badStream('a stream has bytes left over');
    return json;
  }

  /** @returns {Column} */
  #newColumn() {
    if (this.#columns.length === MAX_COLUMNS) return this.#columns[0];
    const [ops, numbers, text] = this.#segmented.map(({ own, shared }) => own.get(this.#columns.length) ?? shared);
    const column = { ops, numbers, text, integer: 0n, earlier: [0n, 0n, 0n, 0n], reference: 0, string: '', recent: [], lists: [] };
    this.#columns.push(column);
    return column;
  }

  /**
   * Reads one value and brings the state up to date.
   * @param {Column} column
   * @param {number} depth
   * @returns {Call<Value>}
   */
  *#value(column, depth) {
    checkDepth(depth, this.#bounds.depth);
    const op = column.ops.byte();
    if (op < 6) return CONSTANTS[op];
    if (op >= 8 && op < 24) return decimal(column, op);
    if (op >= 192 && this.#version > 1) return strided(column, op);

    const isRecent = op >= 128 && op < 192;
    const isKept = op >= 88 && op < 128;
    let value;
    if (isRecent) {
      value = lookUp(column.recent, op - 128);
      column.recent.splice(op - 128, 1);
    } else if (op === 6) {
      column.reference += Number(column.numbers.signed());
      value = lookUp(this.#kept, column.reference);
    } else {
      value = yield this.#spelled(column, isKept ? op - 64 : op, depth);
    }
    if (isKept) this.#kept.push(value);
    if (column.recent.unshift(value) > 64) column.recent.pop();
    if (value.type === 'string') {
      column.string = value.content;
      if (!isRecent) this.#last = value.content;
    }
    return value;
  }

  /**
   * Ops 24 to 63, which spell a value out.
   * @param {Column} column
   * @param {number} op
   * @param {number} depth
   * @returns {Call<Value>}
   */
  *#spelled(column, op, depth) {
    if (op === 24) {
      const spelling = column.text.run();
      if (!NUMBER.test(spelling)) throw new Refusal('syntax', 'a number is malformed');
      return number(spelling);
    }
    if (op === 25) return string(this.#hex.bytes(16).toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
    if (op === 26 || op === 27) {
      column.elements ??= this.#newColumn();
      const keys = op === 27 ? (column.keys ??= this.#newColumn()) : undefined;
      return yield this.#elements(keys ? 'object' : 'array', count(column), column.elements, depth + 1, keys);
    }
    if (op === 28 || op === 29) {
      const list = op === 28 ? lookUp(this.#lists, column.ops.varint()) : this.#defineList();
      if (column.lists.length < 24) column.lists.push(list);
      return yield this.#record(list, depth + 1);
    }
    if (op === 30 && this.#version > 1) return this.#base64(column);
    if (op >= 40 && op < 64) return yield this.#record(lookUp(column.lists, op - 40), depth + 1);
    if (op >= 32 && op < 39 && op !== 35) return this.#string(column, op);
    throw new Refusal('syntax', `there is no op ${op}`);
  }

  /**
   * @param {'array' | 'object' | 'sequence'} kind
   * @param {number} length
   * @param {Column} column
   * @param {number} depth
   * @param {Column} [keys]
   * @returns {Call<Value>}
   */
  *#elements(kind, length, column, depth, keys) {
    const container = new Container(kind, this.#bounds);
    for (let i = 0; i < length; i++) {
      const key = keys && (yield this.#value(keys, depth));
      if (key && key.type !== 'string') throw new Refusal('syntax', "a map's key is not a string");
      container.add(yield this.#value(column, depth), key?.content);
    }
    return container.close();
  }

  /**
   * @param {Key[]} list
   * @param {number} depth
   * @returns {Call<Value>}
   */
  *#record(list, depth) {
    const object = new Container('object', this.#bounds);
    for (const { content, column } of list) object.add(yield this.#value(column, depth), content);
    return object.close();
  }

  #defineList() {
    const column = this.#columns[1];
    const list = [];
    for (let left = count(column), index = 0; left > 0; left--) {
      const step = column.ops.varint();
      if (step === 0) index = this.#keys.push({ content: checked(column.text.run()), column: this.#newColumn() }) - 1;
      else index += Number(toSigned(BigInt(step - 1)));
      list.push(lookUp(this.#keys, index));
    }
    this.#lists.push(list);
    return list;
  }

  /**
   * @param {Column} column
   * @param {number} op
   */
  #string(column, op) {
    let content = '';
    if (op % 4 > 0) {
      const source = op % 4 === 1 ? column.string : this.#last;
      const n = column.numbers.varint();
      if (n > source.length) throw new Refusal('syntax', 'a prefix is longer than its source');
      content = source.slice(0, op % 4 === 1 ? n : source.length - n);
    }
    content += column.text.run();
    if (op >= 36) content += this.#hex.bytes(count(column)).toString('hex');
    // Checking a string copies it, so strings in containers that are still open must count too.
    this.#bounds.checkLength((this.#produced += content.length));
    return string(checked(content));
  }

  /** @param {Column} column */
  #base64(column) {
    const before = checked(column.text.run());
    const encoded = this.#hex.bytes(3 * count(column)).toString('base64');
    return string(before + encoded + checked(column.text.run()));
  }
}

/** @param {Reader} ops */
function readTable(ops) {
  const segments = [];
  for (let left = ops.varint(), column = 0; left > 0; left--) {
    const distance = ops.varint();
    const length = ops.varint();
    column += distance;
    if ((distance === 0 && segments.length > 0) || column >= MAX_COLUMNS || length === 0) {
      throw badStream('the segment table is malformed');
    }
    segments.push({ column, length });
  }
  return segments;
}

/** @param {Column} column */
function count(column) {
  const length = column.ops.varint();
  if (length === 0) throw new Refusal('syntax', 'a count is 0');
  return length;
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {number} index
 */
function lookUp(items, index) {
  if (index < 0 || index >= items.length) throw new Refusal('bad-reference', `there is no number ${index} to refer to`);
  return items[index];
}

/**
 * @param {Column} column
 * @param {number} op
 */
function decimal(column, op) {
  column.integer = (op < 16 ? 0n : column.integer) + column.numbers.signed();
  return number(spellDecimal(column.integer, op % 8));
}

/**
 * @param {Column} column
 * @param {number} op
 */
function strided(column, op) {
  const sum = column.earlier[(op - 192) >> 4] + column.numbers.signed();
  column.earlier = [sum, ...column.earlier.slice(0, 3)];
  const scale = op % 16;
  const spelling = spellDecimal(sum, scale);
  return number(scale === 0 ? spelling : spelling.replace(/\.?0*$/, ''));
}

/**
 * @param {bigint} integer
 * @param {number} scale
 */
function spellDecimal(integer, scale) {
  const sign = integer < 0n ? '-' : '';
  const digits = String(integer).slice(sign.length).padStart(scale + 1, '0');
  if (digits.length > 18) throw new Refusal('syntax', 'an integer has more than 18 digits');
  return sign + (scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
}

/**
 * JSON.stringify writes a string's canonical form, so canonical content survives a round trip.
 * @param {string} content
 */
export function checked(content) {
  const json = `"${toUnicode(content)}"`;
  try {
    if (isValidUtf8(content) && JSON.stringify(JSON.parse(json)) === json) return content;
  } catch {
    // It is not even a JSON string.
  }
  throw new Refusal('syntax', 'a string is not in canonical form');
}
