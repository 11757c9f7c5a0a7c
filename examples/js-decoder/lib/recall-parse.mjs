// @ts-check
// The forms that only a sealed text's body has: docs/conversations.md, "Recalling objects".
import { checkDepth, run } from './nesting.mjs';
import { BARE } from './scanner.mjs';

/**
 * @typedef {import('./scanner.mjs').Piece} Piece
 * @typedef {import('./text-parse.mjs').Node} Node
 * @typedef {import('./nesting.mjs').Call<Node>} NodeCall
 *
 * @typedef {{label: string, node: Node}} Given A value of `f(v v)`. Its label may be empty.
 * @typedef {{key: Piece[], node?: Node}} Change With no node, it drops the member.
 * @typedef {{kind: 'recall', name: string} & (
 *   {form: 'named', node: Node}
 *   | {form: 'like', values: Given[]}
 *   | {form: 'spread', changes: Change[]}
 *   | {form: 'same'}
 * )} Recall The name of an earlier text is `#` and its number.
 *
 * @typedef {object} Host What the parser of the rest of the text lends.
 * @property {(depth: number) => NodeCall} value
 * @property {(name: string) => boolean} isTaken
 */

const NAMED = /[A-Za-z_]\w{0,39}(?=:(\{|[A-Za-z_]\w*\())/y;
const CALLED = /[A-Za-z_]\w{0,39}(?=\()/y;
const SPREAD = new RegExp(`\\{\\.\\.\\.(${BARE.source})?(?=[ \\n}])`, 'y');
const LABEL = new RegExp(`${BARE.source}=`, 'y');

export class RecallParser {
  #inBody = false;
  #scanner;
  #names;
  #depthLimit;
  #host;

  /**
   * @param {import('./scanner.mjs').Scanner} scanner
   * @param {Set<string>} names The names of objects so far, to which this adds.
   * @param {number} depthLimit
   * @param {Host} host
   */
  constructor(scanner, names, depthLimit, host) {
    this.#scanner = scanner;
    this.#names = names;
    this.#depthLimit = depthLimit;
    this.#host = host;
  }

  /** @returns {Node} */
  body() {
    const scanner = this.#scanner;
    if (scanner.take('(')) {
      for (const character of 'same as #') scanner.expect(character);
      const number = scanner.match(/[1-9]\d*/y);
      if (number === '') throw scanner.lacks('the number of a text');
      scanner.expect(')');
      return { kind: 'recall', form: 'same', name: `#${number}` };
    }
    this.#inBody = true;
    const node = run(this.#host.value(0));
    this.#inBody = false;
    if (node.kind === 'pieces') throw scanner.refusal('syntax', 'the body is neither an array nor an object');
    return node;
  }

  /**
   * Gives the call that reads the next value, if that is one of these forms.
   * @param {number} depth
   * @returns {NodeCall | undefined}
   */
  next(depth) {
    let call;
    if (this.#scanner.peek(NAMED)) call = this.#named(depth);
    else if (this.#scanner.peek(SPREAD)) call = this.#spread(depth + 1);
    // A name that no object has yet is a shape's, which the appendix may still declare.
    else if (this.#names.has(this.#scanner.peek(CALLED))) call = this.#like(depth + 1);
    else return undefined;
    if (!this.#inBody) throw this.#scanner.refusal('syntax', 'only a body may name or recall an object');
    checkDepth(depth, this.#depthLimit);
    return call;
  }

  /**
   * Gives the key of a member that is just a named object. The name stays to be read with the value.
   * @returns {Piece[] | undefined}
   */
  keyOfNamed() {
    const text = this.#scanner.peek(NAMED);
    return text === '' ? undefined : [{ form: 'bare', text }];
  }

  #takeSeparator() {
    return this.#scanner.take(' ') || this.#scanner.take('\n');
  }

  /**
   * @param {number} depth
   * @returns {NodeCall}
   */
  *#named(depth) {
    const name = this.#scanner.match(NAMED);
    this.#scanner.expect(':');
    /** @type {Node} */
    const node = yield this.#host.value(depth);
    if (this.#host.isTaken(name)) throw this.#scanner.refusal('duplicate-shape', `the name ${name} is taken`);
    this.#names.add(name);
    return { kind: 'recall', form: 'named', name, node };
  }

  /**
   * @param {number} depth
   * @returns {NodeCall}
   */
  *#like(depth) {
    const scanner = this.#scanner;
    const name = scanner.match(CALLED);
    scanner.expect('(');
    /** @type {Given[]} */
    const values = [];
    if (!scanner.sees(')')) {
      do {
        const label = scanner.match(LABEL).slice(0, -1);
        values.push({ label, node: yield this.#host.value(depth) });
      } while (this.#takeSeparator());
    }
    scanner.expect(')');
    return { kind: 'recall', form: 'like', name, values };
  }

  /**
   * @param {number} depth
   * @returns {NodeCall}
   */
  *#spread(depth) {
    const scanner = this.#scanner;
    const name = scanner.match(SPREAD).slice('{...'.length);
    /** @type {Change[]} */
    const changes = [];
    while (this.#takeSeparator()) {
      let key = this.keyOfNamed();
      if (!key) {
        key = scanner.pieces();
        scanner.expect('=');
      }
      changes.push({ key, node: scanner.match(/-(?=[ \n}])/y) ? undefined : yield this.#host.value(depth) });
    }
    scanner.expect('}');
    return { kind: 'recall', form: 'spread', name, changes };
  }
}
