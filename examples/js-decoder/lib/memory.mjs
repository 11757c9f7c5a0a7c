// @ts-check
// What the sealed texts of a conversation leave to later ones.

/**
 * @typedef {import('./canonical.mjs').Value} Value
 * @typedef {import('./text-parse.mjs').Node} Node
 */

export class Memory {
  /** @type {Map<string, import('./text-parse.mjs').Shape>} */
  shapes = new Map();
  /** @type {Map<string, Node>} */
  entries = new Map();
  /** @type {Map<Node, Value | undefined>} The values of entries and defaults. */
  shared = new Map();
  /** @type {Map<string, number>} For each handle, the length of its chain of entries. */
  chains = new Map();
  /** @type {Set<string>} The names of objects. The parser needs them before there are values. */
  names = new Set();
  /** @type {Map<string, Value>} Objects by name, and views by `#` and number. */
  values = new Map();
  /** @type {Set<Value>} */
  #recalled = new Set();
  /** The length of all objects that were recalled, each counted once. */
  recalledBytes = 0;

  /**
   * @param {number} number
   * @param {import('./text-parse.mjs').Tree} tree
   * @param {Value} view
   */
  addText(number, tree, view) {
    for (const [name, shape] of tree.shapes) this.shapes.set(name, shape);
    for (const [handle, node] of tree.entries) this.entries.set(handle, node);
    this.values.set(`#${number}`, view);
  }

  /** @param {Value} object */
  countRecall(object) {
    if (!this.#recalled.has(object)) this.recalledBytes += object.json.length;
    this.#recalled.add(object);
  }
}
