// @ts-check
// What stands before the parts of a sealed text: docs/conversations.md, "Seals" and "Parts".
import { createHash } from 'node:crypto';
import { binding, LEGEND_2, word } from './text-header.mjs';

/**
 * @typedef {import('./scanner.mjs').Scanner} Scanner
 * @typedef {import('./checks.mjs').Binding & {values: number, body: number, quote: number}} Fields
 */

const SEAL = /(?:pith2|#(?:[2-9]|[1-9]\d{1,8})) \d{12}(?=[ \n])/;
const [SEAL_HERE, SEAL_LATER] = ['y', 'g'].map((flag) => new RegExp(SEAL, flag));
const FIELDS = ['profile', 'root', 'revision', 'values', 'body', 'quote'];

const CLAUSES = [
  ...LEGEND_2.slice(1),
  ' f(...) gives values for the keys of f:{...}, in order.',
  ' {...f k=v} is all of the earlier f, with k changed.',
  ' k=- drops k.',
  ' #1 is the result marked pith2.',
];

/** @param {string} text */
export function startsWithSeal(text) {
  SEAL_HERE.lastIndex = 0;
  return SEAL_HERE.test(text);
}

/**
 * Gives the offset of the next seal, or -1.
 * @param {Scanner} scanner
 */
export function findSeal(scanner) {
  SEAL_LATER.lastIndex = scanner.at;
  return SEAL_LATER.exec(scanner.text)?.index ?? -1;
}

/**
 * Reads the seal at which the scanner stands.
 * @param {Scanner} scanner
 */
export function readSeal(scanner) {
  const [mark, check] = scanner.match(SEAL_HERE).split(' ');
  return { number: mark === 'pith2' ? 1 : Number(mark.slice(1)), check };
}

/**
 * Reads all between the seal and the parts or the quoted bytes.
 * @param {Scanner} scanner
 * @param {boolean} isFirst
 * @returns {Fields}
 */
export function readSealFields(scanner, isFirst) {
  const fields = { profile: '', root: '', revision: '', values: 0, body: 0, quote: 0 };
  let nextField = isFirst ? 0 : FIELDS.indexOf('values');
  // No part starts with a word and `=`, so that can only be a field.
  for (let name; !fields.quote && (name = scanner.match(/ [a-z0-9-]{1,32}=/y).slice(1, -1)); ) {
    if (FIELDS.indexOf(name) < nextField) throw scanner.refusal('syntax', `a seal has no field ${name} here`);
    nextField = FIELDS.indexOf(name) + 1;
    if (name === 'profile' || name === 'root' || name === 'revision') fields[name] = binding(scanner);
    if (name === 'values') fields.values = Number(word(scanner, /^([2-9]|[1-9]\d+)$/, 'a number from 2'));
    if (name === 'body' || name === 'quote') fields[name] = Number(word(scanner, /^[1-9]\d*$/, 'a number from 1'));
  }
  if (fields.quote) {
    if (fields.values || fields.body) throw scanner.refusal('syntax', 'a quote has no fields but the binding');
    scanner.expect('\n', 'bad-header');
  } else if (scanner.match(/ Legend:(?=[ \n])/y)) {
    skipClauses(scanner);
  } else if (!scanner.take(' ')) {
    scanner.expect('\n', 'bad-header');
  }
  return fields;
}

/** @param {Scanner} scanner */
function skipClauses(scanner) {
  const present = CLAUSES.filter((clause) => scanner.take(clause));
  if (!scanner.text.includes('\n', scanner.at)) throw scanner.refusal('truncated', 'the text ends in its legend');
  if (present.length === 0 || !scanner.take('\n')) throw scanner.refusal('bad-legend', 'the legend has other words');
}

/**
 * @param {string} previous The check of the text before, or nothing for the first.
 * @param {string} digest
 * @param {boolean} isQuote
 */
export function computeCheck(previous, digest, isQuote) {
  const hash = createHash('sha256').update('pith.seal.v2').update(Buffer.of(isQuote ? 1 : 0));
  const sum = hash.update(previous || Buffer.alloc(12)).update(digest, 'hex').digest();
  const digits = String(sum.readBigUInt64BE() % 10n ** 12n).padStart(12, '0');
  return previous ? previous.slice(-2) + digits.slice(2) : digits;
}
