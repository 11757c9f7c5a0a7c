// @ts-check
// docs/small-frames.md, "Entries and columns".

/**
 * @typedef {import('./bytes.mjs').Bytes} Bytes
 *
 * @typedef {object} Entry
 * @property {number} column
 * @property {Bytes} text
 * @property {number} next
 * @property {number} origin
 * @property {number} birth
 * @property {number} depth How deep its arrays and objects nest.
 * @property {boolean} isRecord Also true of a copy of one.
 */

export const BIRTH = { spelled: 0, copyOfGuide: 1, otherCopy: 2, dictionary: 3 };

/** @type {Readonly<Entry>} Entry 0, which is in no column. */
export const NONE = { column: -1, text: '', next: 0, origin: 0, birth: 0, depth: 0, isRecord: false };

/** @param {number} key */
export const memberColumn = (key) => 3 * (key + 1);

/** @param {number} column That of a record's member. */
export const keyOfColumn = (column) => column / 3 - 1;

/** @param {number} column That of an array or a map. */
export const elementColumn = (column) => column - (column % 3) + 1;

/** @param {number} column That of a map. */
export const mapKeyColumn = (column) => column - (column % 3) + 2;

/** @param {{text: Bytes}} entry */
export const isString = ({ text }) => text[0] === '"';

/** @param {Entry} entry */
export const contentOf = (entry) => (isString(entry) ? entry.text.slice(1, -1) : '');

/** @param {Entry} entry */
export function kindOf({ text }) {
  const kind = 'nft00"[{'.indexOf(text[0].replace(/[-\d]/, '0'));
  return kind === 3 && text.includes('.') ? 4 : kind;
}
