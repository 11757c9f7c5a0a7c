// docs/text-format.md, "Header" and "Legend".
import { toUnicode } from './bytes.mjs';

/**
 * @typedef {import('./index.mjs').Header} Header
 * @typedef {import('./scanner.mjs').Scanner} Scanner
 */

const FIELDS = ['profile', 'root', 'revision', 'values', 'layout', 'detached', 'body'];
const WORD = /[^ \n]*/y;

const LEGEND = [
  'Legend 1: JSON, bare strings, no commas, = for colon.',
  ' Given f(a b), f(1 2) is {a=1 b=2}.',
  ' Declared k=v is a default: uses skip it or say k=x.',
  ' Declared k{c d} nests; uses give c d inline.',
  " ${k} is that record's k.",
  ' - is absent.',
  ' f[...] is an array of f, one per line.',
  ' f{key=...} maps keys to f, one per line.',
  ' """text""" is raw.',
  ' $x is its entry joined to adjacent text; spell values out in full.',
  ' $X in capitals is an opaque ID kept elsewhere; pass it on as it is.',
];

export const LEGEND_2 = [
  ...LEGEND,
  ' k.c=v sets c inside k.',
  ' $$text$$ and $1$text$1$ are raw.',
  ' Declarations and entries go on after the data.',
];

/**
 * @param {Scanner} scanner
 * @returns {Header & {detached: number, body: number}}
 */
export function readHeader(scanner) {
  const magic = scanner.match(/pith\d[^ \t\r\n]*/y);
  if (magic === '') throw scanner.refusal('not-projection', 'this is not a Pith projection');
  if (magic !== 'pith1' && magic !== 'pith2') throw scanner.refusal('unknown-version', 'the version is not 1 or 2');
  if (magic === 'pith2') scanner.version = 2;
  scanner.expect(' ', 'bad-header');
  const digest = word(scanner, /^[0-9a-f]{32}$/, 'a digest');
  scanner.expect(' ', 'bad-header');
  const size = Number(word(scanner, /^(0|[1-9]\d*)$/, 'a size'));

  const header = { digest, size, profile: '', root: '', revision: '', values: 0, layout: '', detached: 0, body: 0 };
  const skipped = new Set();
  let nextField = 0;
  while (scanner.take(' ')) {
    const name = scanner.match(/[a-z0-9-]{1,32}/y);
    if (name === '') throw scanner.lacks('the name of a field', 'bad-header');
    scanner.expect('=', 'bad-header');
    if (name.startsWith('x-')) {
      word(scanner, /^[\w.-]{1,64}$/, `a value for ${name}`);
      if (skipped.has(name) || skipped.add(name).size > 8) throw scanner.refusal('bad-header', `${name} is one too many`);
      nextField = FIELDS.length;
      continue;
    }
    if (!FIELDS.includes(name) || (name === 'body' && scanner.version === 1)) {
      throw scanner.refusal('unknown-field', `the field ${name} is not known`);
    }
    if (FIELDS.indexOf(name) < nextField) throw scanner.refusal('bad-header', `${name} is out of order`);
    nextField = FIELDS.indexOf(name) + 1;
    if (name === 'profile' || name === 'root' || name === 'revision') header[name] = binding(scanner);
    if (name === 'values') header.values = Number(word(scanner, /^([2-9]|[1-9]\d+)$/, 'a number from 2'));
    if (name === 'layout') header.layout = word(scanner, /./, 'layout rules');
    if (name === 'detached' || name === 'body') header[name] = Number(word(scanner, /^[1-9]\d*$/, 'a number from 1'));
  }
  scanner.expect('\n', 'bad-header');
  return header;
}

/**
 * @param {Scanner} scanner
 * @param {RegExp} form
 * @param {string} wanted
 */
export function word(scanner, form, wanted) {
  const found = scanner.match(WORD);
  if (!form.test(found)) throw scanner.lacks(wanted, 'bad-header');
  return found;
}

/** @param {Scanner} scanner */
export function binding(scanner) {
  const content = scanner.simple()?.text;
  if (!content) throw scanner.lacks('a binding', 'bad-header');
  if (content.match(/\\(ud|.)/g)?.includes('\\ud')) throw scanner.refusal('bad-header', 'a binding has a surrogate');
  return String(JSON.parse(`"${toUnicode(content)}"`));
}

/** @param {Scanner} scanner */
export function skipLegend(scanner) {
  if (!scanner.sees('Legend ')) return;
  const present = (scanner.version === 1 ? LEGEND : LEGEND_2).map((clause) => scanner.take(clause));
  if (!scanner.text.includes('\n', scanner.at)) throw scanner.refusal('truncated', 'the text ends in its legend');
  if (!present[0] || !scanner.take('\n')) throw scanner.refusal('bad-legend', 'the legend has other words');
}
