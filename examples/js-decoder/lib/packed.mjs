// @ts-check
// From a packed body to the canonical form: docs/small-frames.md, "Values".
import { Bits } from './bits.mjs';
import { NUMBER } from './canonical.mjs';
import { checked, CONSTANTS } from './columns.mjs';
import { BIRTH, contentOf, elementColumn, isString, keyOfColumn, kindOf, mapKeyColumn, memberColumn, NONE } from './entries.mjs';
import { checkDepth, run } from './nesting.mjs';
import { Output } from './packed-output.mjs';
import { readPieces } from './packed-pieces.mjs';
import { EntryTable } from './packed-table.mjs';
import { Refusal } from './refusal.mjs';

/**
 * @typedef {import('./entries.mjs').Entry} Entry
 * @typedef {import('./dictionary.mjs').OwnCodes} OwnCodes
 * @typedef {import('./nesting.mjs').Call<void>} Call
 */

const OP = { string: 6, number: 7, array: 16, map: 17, record: 18, copyGuide: 19, likeGuide: 23, end: 27, direct: 512 };
const CODE = { noGuide: 32, key: 33, count: 34, whole: 35, fraction: 36, rank: 43, step: 44, valuePiece: 45, keyPiece: 46 };
const KEY = { none: 0, new: 1, chosen: 2, following: 3 };

export class PackedDecoder {
  /** What the value before left, or what its container gives the next one instead. */
  #suggestion = 0;
  /** @type {Entry[]} The arrays and objects that are being read. */
  #open = [];
  #bits;
  #output;
  #table;
  #keys;
  #dictionary;
  #depthLimit;

  /**
   * @param {Buffer} body
   * @param {import('./dictionary.mjs').Dictionary} dictionary
   * @param {import('./canonical.mjs').Bounds} bounds
   */
  constructor(body, dictionary, bounds) {
    this.#bits = new Bits(body, dictionary.general);
    this.#output = new Output(bounds.room, dictionary.text);
    this.#table = new EntryTable(dictionary);
    this.#keys = [...dictionary.keys];
    this.#dictionary = dictionary;
    this.#depthLimit = bounds.depth;
  }

  /** @param {number} values The length of the sequence, or 0. */
  expand(values) {
    for (let i = 0; i < Math.max(values, 1); i++) {
      run(this.#value(0));
      if (values > 0) this.#output.add('\n');
    }
    this.#bits.checkEnd();
    return this.#output.since(0);
  }

  /**
   * Reads one value, makes it an entry and leaves a suggestion.
   * @param {number} column
   * @returns {import('./nesting.mjs').Call<Entry>}
   */
  *#value(column) {
    const guide = this.#table.guide(column, this.#suggestion);
    const own = this.#dictionary.own.get(column) ?? {};
    const op = this.#bits.symbol(guide === NONE ? CODE.noGuide : 4 * kindOf(guide) + guide.birth, own.ops);
    const number = this.#table.start();
    const start = this.#output.length;
    const entry = { ...NONE, column, origin: number, birth: BIRTH.spelled };
    let leader = guide;

    if (op < OP.array) {
      this.#scalar(op, own, guide);
      entry.depth = CONSTANTS[op]?.depth ?? 0;
    } else if (op <= OP.record) {
      this.#suggestion = guide.origin + 1;
      yield this.#within(entry, op === OP.record ? this.#record(entry) : this.#elements(column, own, op === OP.map));
    } else {
      const source = this.#address(op, number, column, guide);
      const isCopy = op < OP.direct ? op < OP.likeGuide : op % 2 === 0;
      if (isCopy) this.#copy(entry, source, op);
      else yield this.#within(entry, this.#like(entry, source));
      // The source of op 19 is the guide, so that op needs no exception here.
      if (source.column === column && (!isCopy || source.text.length >= 6)) leader = source;
    }

    checkDepth(this.#open.length + entry.depth, this.#depthLimit);
    const parent = this.#open.at(-1);
    if (parent) parent.depth = Math.max(parent.depth, entry.depth + 1);
    entry.text ||= this.#output.since(start);
    entry.next = this.#table.next;
    this.#table.complete(number, entry);
    this.#suggestion = leader.next;
    return entry;
  }

  /**
   * @param {Entry} entry An array or an object.
   * @param {Call} members
   * @returns {Call}
   */
  *#within(entry, members) {
    checkDepth(this.#open.push(entry), this.#depthLimit);
    yield members;
    this.#open.pop();
  }

  /**
   * Ops 0 to 15.
   * @param {number} op
   * @param {OwnCodes} own
   * @param {Entry} guide
   */
  #scalar(op, own, guide) {
    const context = { code: CODE.valuePiece, own, guide: contentOf(guide), last: this.#table.lastString };
    if (op < OP.string) {
      this.#output.add(CONSTANTS[op].json);
    } else if (op === OP.string) {
      this.#string(context);
    } else if (op === OP.number) {
      if (!NUMBER.test(readPieces(this.#bits, this.#output, context))) throw new Refusal('syntax', 'a number is malformed');
    } else {
      let scale = (op - 8) >> 1;
      if (scale === 3) scale += this.#bits.take(4);
      const integer = this.#bits.bigInteger(scale === 0 ? CODE.whole : CODE.fraction, own.integers);
      const digits = String(integer).padStart(scale + 1, '0');
      if (op % 2 === 1) this.#output.add('-');
      this.#output.add(scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
    }
  }

  /** @param {import('./packed-pieces.mjs').Context} context */
  #string(context) {
    this.#output.add('"');
    const content = checked(readPieces(this.#bits, this.#output, context));
    this.#output.add('"');
    return content;
  }

  /**
   * @param {number} column
   * @param {OwnCodes} own
   * @param {boolean} isMap
   * @returns {Call}
   */
  *#elements(column, own, isMap) {
    const count = 1 + this.#bits.integer(CODE.count, own.integers);
    this.#output.add(isMap ? '{' : '[');
    for (let i = 0; i < count; i++) {
      if (i > 0) this.#output.add(',');
      if (isMap) {
        if (!isString(yield this.#value(mapKeyColumn(column)))) throw new Refusal('syntax', "a map's key is not a string");
        this.#output.add(':');
      }
      yield this.#value(elementColumn(column));
    }
    this.#output.add(isMap ? '}' : ']');
  }

  /**
   * @param {Entry} entry
   * @returns {Call}
   */
  *#record(entry) {
    entry.isRecord = true;
    let key = -1;
    for (let symbol; (symbol = this.#bits.symbol(CODE.key)) !== KEY.none; ) {
      this.#output.add(key < 0 ? '{' : ',');
      key = this.#key(symbol, key);
      this.#output.add(':');
      yield this.#value(memberColumn(key));
    }
    if (key < 0) throw new Refusal('syntax', 'a record has no member');
    this.#output.add('}');
  }

  /**
   * Writes a key and gives its number.
   * @param {number} symbol
   * @param {number} previous
   */
  #key(symbol, previous) {
    if (symbol === KEY.new) {
      return this.#keys.push(this.#string({ code: CODE.keyPiece, own: {}, guide: '', last: this.#table.lastString })) - 1;
    }
    if (symbol > KEY.following) throw new Refusal('syntax', `there is no symbol ${symbol} for a key`);
    const key = symbol === KEY.chosen ? this.#bits.choice(this.#keys.length) : previous + 1;
    if (key >= this.#keys.length) throw new Refusal('syntax', `there is no key ${key}`);
    this.#output.add(`"${this.#keys[key]}"`);
    return key;
  }

  /**
   * Finds the source of a copy, or a template.
   * @param {number} op
   * @param {number} number That of the value.
   * @param {number} column
   * @param {Entry} guide
   */
  #address(op, number, column, guide) {
    if (op >= OP.end && op < OP.direct) throw new Refusal('syntax', `there is no op ${op}`);
    const { entries } = this.#dictionary;
    const way = (op - OP.copyGuide) % 4;
    let source;
    if (op >= OP.direct) source = entries[(op - OP.direct) >> 1];
    else if (way === 0) source = guide;
    else if (way === 1) source = this.#table.ranked(column, this.#bits.integer(CODE.rank));
    else if (way === 2) source = this.#table.inFrame(number - 1 - this.#bits.integer(CODE.step));
    else source = entries[1 + this.#bits.choice(entries.length - 1)];
    if (source === NONE) throw new Refusal('bad-reference', 'an address leads to no complete entry');
    return source;
  }

  /**
   * @param {Entry} entry
   * @param {Entry} source
   * @param {number} op
   */
  #copy(entry, { text, origin, depth, isRecord }, op) {
    this.#output.add(text);
    Object.assign(entry, { text, origin, depth, isRecord, birth: op === OP.copyGuide ? BIRTH.copyOfGuide : BIRTH.otherCopy });
  }

  /**
   * @param {Entry} entry
   * @param {Entry} template
   * @returns {Call}
   */
  *#like(entry, template) {
    if (!template.isRecord) throw new Refusal('bad-reference', 'a template is not a record');
    entry.isRecord = true;
    const first = template.origin + 1;
    const end = this.#table.at(template.origin).next;
    for (let member = first; member < end; member = this.#table.at(member).next) {
      const { column } = this.#table.at(member);
      if (member === first || !this.#table.fits(this.#suggestion, column)) this.#suggestion = member;
      this.#output.add(`${member === first ? '{' : ','}"${this.#keys[keyOfColumn(column)]}":`);
      yield this.#value(column);
    }
    this.#output.add('}');
  }
}
