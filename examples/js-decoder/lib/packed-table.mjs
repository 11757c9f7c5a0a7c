// @ts-check
// The entries that a packed body can refer to: the dictionary's, and then its own.
import { contentOf, isString, NONE } from './entries.mjs';
import { Refusal } from './refusal.mjs';

/** @typedef {import('./entries.mjs').Entry} Entry */

export class EntryTable {
  /** @type {(Entry | undefined)[]} The frame's entries, each undefined until it is complete. */
  #own = [];
  /** @type {Map<number, Entry[]>} By column: the frame's entries, in the order in which they were completed. */
  #completed = new Map();
  #dictionary;
  /** The content of the frame's last complete string. */
  lastString = '';

  /** @param {import('./dictionary-text.mjs').Index} dictionary */
  constructor(dictionary) {
    this.#dictionary = dictionary;
  }

  /** The number of the next entry to start. */
  get next() {
    return this.#dictionary.entries.length + this.#own.length;
  }

  /** Gives a number to an entry that starts. */
  start() {
    this.#own.push(undefined);
    return this.next - 1;
  }

  /**
   * @param {number} number
   * @param {Entry} entry
   */
  complete(number, entry) {
    this.#own[number - this.#dictionary.entries.length] = entry;
    const completed = this.#completed.get(entry.column) ?? [];
    completed.push(entry);
    this.#completed.set(entry.column, completed);
    if (isString(entry)) this.lastString = contentOf(entry);
  }

  /**
   * Gives a complete entry, or else entry 0.
   * @param {number} number
   * @returns {Entry}
   */
  at(number) {
    return this.#dictionary.entries[number] ?? this.inFrame(number);
  }

  /** @param {number} number */
  inFrame(number) {
    return this.#own[number - this.#dictionary.entries.length] ?? NONE;
  }

  /**
   * @param {number} number
   * @param {number} column
   */
  fits(number, column) {
    return this.at(number).column === column;
  }

  /**
   * @param {number} column
   * @param {number} suggestion
   */
  guide(column, suggestion) {
    if (this.fits(suggestion, column)) return this.at(suggestion);
    return this.#completed.get(column)?.at(-1) ?? this.#dictionary.latest.get(column) ?? NONE;
  }

  /**
   * @param {number} column
   * @param {number} rank
   */
  ranked(column, rank) {
    if (rank >= 16) throw new Refusal('bad-reference', 'a rank is not under 16');
    return this.#completed.get(column)?.at(-1 - rank) ?? NONE;
  }
}
