// The parts of a text after its header, as a tree: schemas/text.abnf.
import { checkDepth, run } from './nesting.mjs';
import { RecallParser } from './recall-parse.mjs';
import { BARE, handleAt } from './scanner.mjs';

/**
 * @typedef {import('./scanner.mjs').Scanner} Scanner
 * @typedef {import('./scanner.mjs').Piece} Piece
 *
 * @typedef {{kind: 'pieces', pieces: Piece[]}
 *   | {kind: 'array' | 'object', members: Member[]}
 *   | {kind: 'row', shape: string, items: Item[]}
 *   | import('./recall-parse.mjs').Recall} Node A table is an array or object of rows.
 * @typedef {{key?: Piece[], node: Node}} Member
 * @typedef {{label?: string, node?: Node}} Item With no node, it is `-`.
 *
 * @typedef {{kind: 'positional' | 'optional'}
 *   | {kind: 'default', node: Node}
 *   | {kind: 'derived', before?: string, source: string, after?: string}
 *   | {kind: 'group', fields: Field[]}} FieldRule
 * @typedef {{key: string, label: string} & FieldRule} Field
 * @typedef {{fields: Field[], byLabel: Map<string, Field>}} Shape
 *
 * @typedef {object} Tree
 * @property {Map<string, Shape>} shapes
 * @property {Map<string, Node>} entries
 * @property {Node} body
 * @property {string} exceptions
 * @property {boolean} isSorted Whether the entries must be in ascending order.
 */

/**
 * @template Result
 * @typedef {import('./nesting.mjs').Call<Result>} Call
 */

const NAME_IN_USE = new RegExp(`${BARE.source}(?=[([{])`, 'y');
const ABSENT = /-(?=[ \n)\]}]|$)/y;

export class Parser {
  /** @type {Map<string, Shape>} */
  #shapes = new Map();
  /** @type {Map<string, Node>} */
  #entries = new Map();
  #scanner;
  #depthLimit;
  #memory;
  #recalls;

  /**
   * @param {Scanner} scanner
   * @param {number} depthLimit
   * @param {import('./memory.mjs').Memory} [memory] For a sealed text: what the texts before it left.
   */
  constructor(scanner, depthLimit, memory) {
    this.#scanner = scanner;
    this.#depthLimit = depthLimit;
    this.#memory = memory;
    this.#recalls = memory && new RecallParser(scanner, memory.names, depthLimit, {
      value: (depth) => this.#value(depth),
      isTaken: (name) => this.#isTaken(name),
    });
  }

  /**
   * @param {number} bodySize The header's field `body`, or 0.
   * @returns {Tree}
   */
  parse(bodySize) {
    const scanner = this.#scanner;
    this.#declarations();
    while (!this.#takeDivider()) this.#entry();

    const start = scanner.at;
    const body = run(this.#value(0));
    if (bodySize > 0) this.#appendix(start + bodySize);
    let exceptions = scanner.match(/\nlayout( [^\n]*|$)/y);
    while (exceptions && scanner.takeSpace()) exceptions += ` ${scanner.match(/[^\n]*/y)}`;
    if (!scanner.done) throw scanner.refusal('trailing-bytes', 'something follows the last part');
    if (/^\nlayout ?$/.test(exceptions)) throw scanner.refusal('bad-layout', 'the line has no exception');
    exceptions = exceptions.slice('\nlayout '.length);
    return { shapes: this.#shapes, entries: this.#entries, body, exceptions, isSorted: bodySize === 0 };
  }

  /**
   * Reads the parts of a sealed text, and stops where they end.
   * @param {number} bodySize The seal's field `body`, or 0.
   * @returns {Tree}
   */
  parseSealed(bodySize) {
    const scanner = this.#scanner;
    if (this.#takeDivider()) this.#declarations();
    while (scanner.peek(/\$[A-Za-z]+ /y)) this.#entry();

    const start = scanner.at;
    const body = this.#recalls.body();
    if (bodySize > 0) this.#appendix(start + bodySize);
    return { shapes: this.#shapes, entries: this.#entries, body, exceptions: '', isSorted: false };
  }

  /** @param {number} bodyEnd Where the header says that the body ends. */
  #appendix(bodyEnd) {
    const scanner = this.#scanner;
    if (scanner.at !== bodyEnd) throw scanner.refusal('bad-header', 'the body does not have the declared size');
    scanner.expect('\n');
    if (!this.#takeDivider()) throw scanner.lacks('the appendix');
    this.#declarations();
    while (!scanner.take('-')) this.#entry();
    scanner.expect('-');
  }

  #declarations() {
    const scanner = this.#scanner;
    while (!this.#takeDivider()) {
      const name = scanner.match(/[A-Za-z_]\w{0,39}/y);
      if (name === '') throw scanner.lacks('a declaration', 'bad-shape');
      if (this.#isTaken(name)) throw scanner.refusal('duplicate-shape', `${name} is declared twice`);
      scanner.expect('(', 'bad-shape');
      const byLabel = new Map();
      this.#shapes.set(name, { fields: this.#fields(byLabel, '', 0), byLabel });
      scanner.expect(')', 'bad-shape');
      scanner.expect('\n', 'bad-shape');
    }
  }

  /** @param {string} name */
  #isTaken(name) {
    return this.#shapes.has(name) || Boolean(this.#memory?.shapes.has(name) || this.#memory?.names.has(name));
  }

  #entry() {
    const scanner = this.#scanner;
    const handle = handleAt((this.#memory?.entries.size ?? 0) + this.#entries.size);
    scanner.expect('$');
    if (scanner.match(/[A-Za-z]*/y) !== handle) throw scanner.lacks(`$${handle}`, 'bad-handle');
    scanner.expect(' ');
    this.#entries.set(handle, run(this.#value(0)));
    scanner.expect('\n');
  }

  #takeDivider() {
    const scanner = this.#scanner;
    if (scanner.match(/--?$/y)) throw scanner.lacks('the next part');
    return scanner.take('--\n');
  }

  /**
   * @param {Map<string, Field>} byLabel The shape's fields so far.
   * @param {string} prefix
   * @param {number} groups
   * @returns {Field[]}
   */
  #fields(byLabel, prefix, groups) {
    const scanner = this.#scanner;
    if (groups > 16) throw scanner.refusal('bad-shape', 'groups nest deeper than 16');
    const fields = [];
    do {
      const start = scanner.at;
      const key = scanner.simple()?.text;
      if (key === undefined) throw scanner.lacks('a field', 'bad-shape');
      const label = prefix + scanner.text.slice(start, scanner.at);
      /** @type {FieldRule} */
      let rule = { kind: 'positional' };
      if (scanner.take('=')) {
        rule = this.#fieldRule(byLabel);
      } else if (scanner.take('{')) {
        rule = { kind: 'group', fields: this.#fields(byLabel, `${label}.`, groups + 1) };
        scanner.expect('}', 'bad-shape');
      }
      const field = { key, label, ...rule };
      if (byLabel.has(label)) throw scanner.refusal('bad-shape', 'two fields have one label');
      if (byLabel.set(label, field).size > 1024) throw scanner.refusal('bad-shape', 'a shape has over 1,024 fields');
      fields.push(field);
    } while (scanner.takeSpace());
    return fields;
  }

  /**
   * Reads what follows the `=` of a field.
   * @param {Map<string, Field>} earlier
   * @returns {FieldRule}
   */
  #fieldRule(earlier) {
    const scanner = this.#scanner;
    if (scanner.match(ABSENT)) return { kind: 'optional' };
    if (scanner.match(/[ \n)}]/y)) throw scanner.refusal('bad-shape', 'nothing follows the = of a field');
    const start = scanner.at;
    const before = scanner.simple()?.text;
    if (!scanner.take('${')) {
      scanner.at = start;
      return { kind: 'default', node: run(this.#value(0)) };
    }
    const source = scanner.match(BARE);
    scanner.expect('}', 'bad-shape');
    const kind = earlier.get(source)?.kind;
    if (!kind || kind === 'group') throw scanner.refusal('bad-shape', 'a derived field has no earlier source');
    return { kind: 'derived', before, source, after: scanner.simple()?.text };
  }

  /**
   * @param {number} depth
   * @returns {Call<Node>}
   */
  *#value(depth) {
    const scanner = this.#scanner;
    const recall = this.#recalls?.next(depth);
    if (recall) return yield recall;
    const shape = scanner.match(NAME_IN_USE);
    const opening = scanner.match(shape ? /[([{]/y : /[[{]/y);
    if (!opening) {
      if (scanner.match(ABSENT)) throw scanner.lacks('a value, which a lone - is not');
      return { kind: 'pieces', pieces: scanner.pieces() };
    }
    // This only bounds the tree, and spares the brackets of a sequence. Expansion finds the true depth.
    checkDepth(depth, this.#depthLimit);
    if (opening === '(') {
      const row = scanner.sees(')') ? { kind: 'row', shape, items: [] } : yield this.#row(shape, depth + 1);
      scanner.expect(')');
      return row;
    }
    const closing = opening === '[' ? ']' : '}';
    const members = [];
    if (shape || !scanner.sees(closing)) {
      do {
        const ownKey = opening === '{' && !shape ? this.#recalls?.keyOfNamed() : undefined;
        const key = ownKey ?? (opening === '{' ? scanner.pieces() : undefined);
        if (key && !ownKey) scanner.expect('=');
        members.push({ key, node: yield shape ? this.#row(shape, depth + 1) : this.#value(depth + 1) });
      } while (scanner.take('\n') || scanner.take(' '));
    }
    scanner.expect(closing);
    return { kind: opening === '[' ? 'array' : 'object', members };
  }

  /**
   * @param {string} shape
   * @param {number} depth
   * @returns {Call<Node>}
   */
  *#row(shape, depth) {
    const scanner = this.#scanner;
    const items = [];
    do {
      // A label reads like a string until its `=`.
      const start = scanner.at;
      let label;
      let node = scanner.match(ABSENT) ? undefined : yield this.#value(depth);
      if (node?.kind === 'pieces' && scanner.take('=')) {
        label = scanner.text.slice(start, scanner.at - 1);
        node = scanner.match(ABSENT) ? undefined : yield this.#value(depth);
      }
      items.push({ label, node });
    } while (scanner.takeSpace());
    return { kind: 'row', shape, items };
  }
}
