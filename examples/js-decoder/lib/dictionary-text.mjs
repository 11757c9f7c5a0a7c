// @ts-check
// The entries and keys of a dictionary's text: docs/small-frames.md, "Entries and columns".
import { isValidUtf8 } from './bytes.mjs';
import { closingQuote, NUMBER } from './canonical.mjs';
import { BIRTH, elementColumn, isString, mapKeyColumn, memberColumn, NONE } from './entries.mjs';
import { run } from './nesting.mjs';
import { Refusal } from './refusal.mjs';
import { Scanner } from './scanner.mjs';

/**
 * @typedef {import('./bytes.mjs').Bytes} Bytes
 * @typedef {import('./entries.mjs').Entry} Entry
 *
 * @typedef {object} Index
 * @property {Bytes} text
 * @property {Entry[]} entries By number, with entry 0.
 * @property {Bytes[]} keys Their contents, by number.
 * @property {Map<number, Entry>} latest By column: the entry that was completed last.
 */

/** @param {string} cause */
export const badDictionary = (cause) => new Refusal('bad-dictionary', cause);

/**
 * @param {Bytes} text
 * @param {number[]} maps The offsets of the objects that are maps.
 * @returns {Index}
 */
export const indexText = (text, maps) => new Indexer(text, maps).index();

class Indexer {
  /** @type {Entry[]} */
  #entries = [NONE];
  /** @type {Map<Bytes, number>} */
  #keys = new Map();
  /** @type {Map<number, Entry>} */
  #latest = new Map();
  #scanner;
  #maps;

  /**
   * @param {Bytes} text
   * @param {number[]} maps
   */
  constructor(text, maps) {
    this.#scanner = new Scanner(text);
    this.#maps = new Set(maps);
  }

  /** @returns {Index} */
  index() {
    const { text } = this.#scanner;
    if (!isValidUtf8(text)) throw badDictionary('the text is not UTF-8');
    while (!this.#scanner.done) {
      run(this.#value(0));
      this.#expect('\n');
    }
    if (this.#maps.size > 0) throw badDictionary('no object starts at the offset of a map');
    return { text, entries: this.#entries, keys: [...this.#keys.keys()], latest: this.#latest };
  }

  /**
   * @param {number} column
   * @returns {import('./nesting.mjs').Call<Entry>}
   */
  *#value(column) {
    const scanner = this.#scanner;
    const start = scanner.at;
    const entry = { ...NONE, column, origin: this.#entries.length, birth: BIRTH.dictionary };
    this.#entries.push(entry);
    const opening = scanner.match(/[[{]/y);
    if (opening) {
      const closing = opening === '[' ? ']' : '}';
      const isMap = opening === '{' && this.#maps.delete(start);
      entry.depth = 1;
      if (!scanner.sees(closing)) {
        entry.isRecord = opening === '{' && !isMap;
        do {
          if (isMap && !isString(yield this.#value(mapKeyColumn(column)))) throw badDictionary('a key is not a string');
          const inner = entry.isRecord ? memberColumn(this.#key()) : elementColumn(column);
          if (opening === '{') this.#expect(':');
          /** @type {Entry} */
          const member = yield this.#value(inner);
          entry.depth = Math.max(entry.depth, member.depth + 1);
        } while (scanner.take(','));
      }
      this.#expect(closing);
    } else if (scanner.sees('"')) {
      this.#string();
    } else if (!scanner.match(/true|false|null/y) && !NUMBER.test(scanner.match(/[\w.+-]*/y))) {
      throw badDictionary('the text is not JSON');
    }
    entry.text = scanner.text.slice(start, scanner.at);
    entry.next = this.#entries.length;
    this.#latest.set(column, entry);
    return entry;
  }

  /** Reads the key of a record's member, and gives its number. */
  #key() {
    const content = this.#string();
    const number = this.#keys.get(content) ?? this.#keys.size;
    this.#keys.set(content, number);
    return number;
  }

  #string() {
    const scanner = this.#scanner;
    const json = scanner.sees('"') ? scanner.text.slice(scanner.at, closingQuote(scanner.text, scanner.at) + 1) : '';
    try {
      JSON.parse(json);
    } catch {
      throw badDictionary('the text has a malformed string');
    }
    scanner.at += json.length;
    return json.slice(1, -1);
  }

  /** @param {string} token */
  #expect(token) {
    if (!this.#scanner.take(token)) throw badDictionary('the text is not lines of JSON without whitespace');
  }
}
