// From a text's tree to the canonical form: docs/text-format.md, "Values" to "Rows".
import { toUnicode } from './bytes.mjs';
import { Container, NUMBER, number, other, string } from './canonical.mjs';
import { run } from './nesting.mjs';
import { RecallExpander } from './recall-expand.mjs';
import { Refusal } from './refusal.mjs';

/**
 * @typedef {import('./canonical.mjs').Value} Value
 * @typedef {import('./scanner.mjs').Piece} Piece
 * @typedef {import('./text-parse.mjs').Node} Node
 * @typedef {import('./text-parse.mjs').Field} Field
 * @typedef {{items: import('./text-parse.mjs').Item[], next: number, byLabel: Map<string, Value>}} Row
 */

/**
 * @template Result
 * @typedef {import('./nesting.mjs').Call<Result>} Call
 */

export class Expander {
  /** @type {Map<Node, Value | undefined>} Entries and defaults; undefined while one is being expanded. */
  #shared = new Map();
  /** @type {Map<string, number>} The handles reached, each with the length of its chain of entries. */
  #chains = new Map();
  /** @type {Set<Field>} */
  #usedFields = new Set();
  #tree;
  #ids;
  #bounds;
  #memory;
  #recalls;

  /**
   * @param {import('./text-parse.mjs').Tree} tree
   * @param {Map<string, string>} ids The key's IDs by handle.
   * @param {import('./canonical.mjs').Bounds} bounds
   * @param {import('./memory.mjs').Memory} [memory] For a sealed text: what the texts before it left.
   */
  constructor(tree, ids, bounds, memory) {
    this.#tree = tree;
    this.#ids = ids;
    this.#bounds = bounds;
    if (!memory) return;
    this.#memory = memory;
    this.#shared = memory.shared;
    this.#chains = memory.chains;
    this.#recalls = new RecallExpander(memory, bounds, {
      value: (node) => this.#value(node),
      join: (pieces) => this.#join(pieces),
    });
  }

  /** @param {number} values The length of the sequence, or 0. */
  expand(values) {
    const { body } = this.#tree;
    if (values > 0 && (body.kind !== 'array' || body.members.length !== values)) {
      throw new Refusal('count-mismatch', `the body is not a list of ${values} values`);
    }
    const view = run(this.#value(body, values > 0));
    this.#bounds.checkLength(view.json.length);
    this.#checkShapes();
    this.#checkEntries(view.json.length);
    return view;
  }

  /**
   * @param {Node} node
   * @returns {Call<Value>}
   */
  *#value(node, isSequence = false) {
    if (node.kind === 'pieces') {
      const [{ form, text }] = node.pieces;
      if (node.pieces.length === 1) {
        if (form === 'handle') return yield this.#handle(text);
        if (form === 'bare' && NUMBER.test(text)) return number(text);
        if (form === 'bare' && /^(true|false|null)$/.test(text)) return other(text);
      }
      return string(yield this.#join(node.pieces));
    }
    if (node.kind === 'recall') return yield this.#recalls.expand(node);
    if (node.kind === 'row') {
      const shape = this.#tree.shapes.get(node.shape) ?? this.#memory?.shapes.get(node.shape);
      if (!shape) throw new Refusal('unknown-shape', `${toUnicode(node.shape)} is not declared`);
      const row = { items: node.items, next: 0, byLabel: new Map() };
      const object = yield this.#fields(shape.fields, row);
      if (row.next < row.items.length) throw new Refusal('bad-row', `a row of ${node.shape} has items left over`);
      return object;
    }
    const container = new Container(isSequence ? 'sequence' : node.kind, this.#bounds);
    for (const member of node.members) {
      const key = member.key && (yield this.#join(member.key));
      container.add(yield this.#value(member.node), key);
    }
    return container.close();
  }

  /**
   * @param {Piece[]} pieces
   * @returns {Call<string>}
   */
  *#join(pieces) {
    let content = '';
    for (const { form, text } of pieces) {
      const piece = form === 'handle' ? yield this.#handle(text) : string(text);
      if (piece.type !== 'string') throw new Refusal('bad-handle', `$${text} is not a string`);
      this.#bounds.checkLength(content.length + piece.content.length);
      content += piece.content;
    }
    return content;
  }

  /**
   * @param {string} handle
   * @returns {Call<Value>}
   */
  *#handle(handle) {
    const id = this.#ids.get(handle);
    if (id !== undefined) {
      this.#chains.set(handle, 0);
      return string(id);
    }
    const node = this.#tree.entries.get(handle) ?? this.#memory?.entries.get(handle);
    if (!node) throw new Refusal('unknown-handle', `$${handle} has no entry`);
    const value = yield this.#once(node);
    if (this.#chains.has(handle)) return value;

    const pieces = node.kind === 'pieces' ? node.pieces : [];
    const handles = pieces.filter(({ form }) => form === 'handle');
    if (pieces.length === 1 && handles.length === 1) throw new Refusal('duplicate-entry', `$${handle} is a lone handle`);
    const chain = 1 + handles.reduce((longest, { text }) => Math.max(longest, this.#chains.get(text) ?? 0), 0);
    if (chain > 64) throw new Refusal('too-deep', `$${handle} ends a chain of more than 64 entries`);
    this.#chains.set(handle, chain);
    return value;
  }

  /**
   * Expands an entry or a default, and remembers it.
   * @param {Node} node
   * @returns {Call<Value>}
   */
  *#once(node) {
    if (!this.#shared.has(node)) {
      this.#shared.set(node, undefined);
      this.#shared.set(node, yield this.#value(node));
    }
    const value = this.#shared.get(node);
    if (!value) throw new Refusal('cyclic-entry', 'an entry or a default needs itself');
    return value;
  }

  /**
   * @param {Field[]} fields
   * @param {Row} row
   * @returns {Call<Value>}
   */
  *#fields(fields, row) {
    const object = new Container('object', this.#bounds);
    for (const field of fields) {
      const item = row.items[row.next];
      const named = item?.label === field.label;
      let value;
      if (named || field.kind === 'positional') {
        if (!named && (!item || item.label)) throw new Refusal('bad-row', 'a row lacks a positional item');
        row.next++;
        value = item.node && (yield this.#value(item.node));
      } else if (field.kind === 'default') {
        value = yield this.#once(field.node);
      } else if (field.kind === 'derived') {
        value = derive(field, row.byLabel.get(field.source));
      } else if (field.kind === 'group') {
        value = yield this.#fields(field.fields, row);
      }
      if (!value) continue;
      if (!named || (field.kind !== 'default' && field.kind !== 'derived')) this.#usedFields.add(field);
      row.byLabel.set(field.label, value);
      object.add(value, field.key);
    }
    return object.close();
  }

  #checkShapes() {
    for (const [name, shape] of this.#tree.shapes) {
      if ([...shape.byLabel.values()].every((field) => this.#usedFields.has(field))) continue;
      throw new Refusal('unused-shape', `${name} or a part of it is never used`);
    }
  }

  /** @param {number} viewLength */
  #checkEntries(viewLength) {
    const { entries } = this.#tree;
    for (const handle of [...entries.keys(), ...this.#ids.keys()]) {
      if (!this.#chains.has(handle)) throw new Refusal('unused-entry', `$${handle} is never used`);
    }
    const forms = [...entries.values()].map((node) => this.#shared.get(node)?.json ?? '');
    if (forms.reduce((sum, form) => sum + form.length, 0) > 64 * viewLength) {
      throw new Refusal('expansion', 'the entries are out of proportion to the view');
    }
    if (!this.#tree.isSorted) return;
    for (let i = 1; i < forms.length; i++) {
      if (forms[i - 1] === forms[i]) throw new Refusal('duplicate-entry', 'two entries have one value');
      if (forms[i - 1] > forms[i]) throw new Refusal('entry-order', 'the entries are not in ascending order');
    }
  }
}

/**
 * @param {{before?: string, after?: string}} field
 * @param {Value | undefined} source
 */
function derive({ before, after }, source) {
  if (source && before === undefined && after === undefined) return source;
  if (!source || source.type === 'other') throw new Refusal('bad-row', 'a derived field has no usable source');
  return string((before ?? '') + source.content + (after ?? ''));
}
