// @ts-check
// The values of named and recalled objects: docs/conversations.md, "Recalling objects".
import { toUnicode } from './bytes.mjs';
import { Container } from './canonical.mjs';
import { Refusal } from './refusal.mjs';

/**
 * @typedef {import('./canonical.mjs').Value} Value
 * @typedef {import('./nesting.mjs').Call<Value>} ValueCall
 *
 * @typedef {object} Host What the expander of the rest of the text lends.
 * @property {(node: import('./text-parse.mjs').Node) => ValueCall} value
 * @property {(pieces: import('./scanner.mjs').Piece[]) => import('./nesting.mjs').Call<string>} join
 */

export class RecallExpander {
  #memory;
  #bounds;
  #host;

  /**
   * @param {import('./memory.mjs').Memory} memory
   * @param {import('./canonical.mjs').Bounds} bounds
   * @param {Host} host
   */
  constructor(memory, bounds, host) {
    this.#memory = memory;
    this.#bounds = bounds;
    this.#host = host;
  }

  /**
   * @param {import('./recall-parse.mjs').Recall} recall
   * @returns {ValueCall}
   */
  *expand(recall) {
    if (recall.form === 'same') return this.#find(recall.name);
    if (recall.form === 'like') return yield this.#like(recall.name, recall.values);
    if (recall.form === 'spread') return yield this.#spread(recall.name, recall.changes);
    /** @type {Value} */
    const object = yield this.#host.value(recall.node);
    this.#memory.values.set(recall.name, object);
    return object;
  }

  /** @param {string} name */
  #find(name) {
    const value = this.#memory.values.get(name);
    if (!value) throw new Refusal('unknown-shape', `nothing earlier is called ${toUnicode(name)}`);
    return value;
  }

  /** @param {string} name */
  #members(name) {
    const object = this.#find(name);
    if (!object.members?.length) throw new Refusal('bad-row', `${name} is not an object with members`);
    this.#memory.countRecall(object);
    return object.members;
  }

  /**
   * @param {string} name
   * @param {import('./recall-parse.mjs').Given[]} values
   * @returns {ValueCall}
   */
  *#like(name, values) {
    const members = this.#members(name);
    if (values.length !== members.length) throw new Refusal('bad-row', `${name} has ${members.length} keys`);
    const object = new Container('object', this.#bounds);
    for (const [index, { label, node }] of values.entries()) {
      const { key } = members[index];
      if (label !== '' && label !== key) throw new Refusal('bad-row', `a value for ${name} has the wrong key`);
      object.add(yield this.#host.value(node), key);
    }
    return object.close();
  }

  /**
   * @param {string} name
   * @param {import('./recall-parse.mjs').Change[]} changes
   * @returns {ValueCall}
   */
  *#spread(name, changes) {
    const members = this.#members(name);
    // These come first, or each of many nested spreads would hold a copy that no bound has seen.
    /** @type {{key: string, value?: Value}[]} */
    const expanded = [];
    for (const { key, node } of changes) {
      expanded.push({ key: yield this.#host.join(key), value: node && (yield this.#host.value(node)) });
    }

    const object = new Container('object', this.#bounds);
    let place = 0;
    /** @param {string} [key] Copies up to the member with this key and passes it, or copies all. */
    const copyUntil = (key) => {
      while (place < members.length) {
        const member = members[place++];
        if (member.key === key) return true;
        object.add(member.value, member.key);
      }
      return false;
    };
    for (const { key, value } of expanded) {
      const isFound = copyUntil(key);
      if (value) object.add(value, key);
      else if (!isFound) throw new Refusal('bad-row', `${name} has no such member left to drop`);
    }
    copyUntil();
    return object.close();
  }
}
