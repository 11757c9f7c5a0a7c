// How rules, gaps and exceptions are spelled: docs/layout.md.
import { Refusal } from './refusal.mjs';

/**
 * @typedef {object} Rules
 * @property {Set<string>} flags The rules that take no value.
 * @property {Partial<Record<string, string>>} gaps The gap rules, as whitespace.
 * @property {Set<number>} escaped The code points that `escape` and `html` name.
 * @property {string} lineEnd
 */

const GAP_RULES = 'indent object array list key colon comma braces brackets start between end'.split(' ');
const ORDER = ['bom', 'crlf', ...GAP_RULES.map((name) => `${name}:`), 'ascii', 'html', 'escape:', 'slash', 'upper'];

/** @param {string} cause */
export const badLayout = (cause) => new Refusal('bad-layout', cause);

/**
 * @param {string} text
 * @returns {Rules}
 */
export function parseRules(text) {
  /** @type {Rules} */
  const rules = { flags: new Set(), gaps: {}, escaped: new Set(), lineEnd: '\n' };
  let previous = -1;
  for (const rule of text === '' ? [] : text.split(',')) {
    const name = rule.slice(0, rule.indexOf(':') + 1) || rule;
    const value = rule.slice(name.length);
    const place = ORDER.indexOf(name.replace(/^utf16[lb]e$/, 'bom'));
    if (place <= previous) throw badLayout('a rule is unknown, repeated or out of order');
    previous = place;
    if (name === 'escape:') addEscapes(value, rules.escaped);
    else if (name.endsWith(':')) rules.gaps[name.slice(0, -1)] = parseGap(value, rules.lineEnd, 256, 'bad-layout');
    else rules.flags.add(name);
    if (name === 'crlf') rules.lineEnd = '\r\n';
    if (name === 'html') addEscapes('26.3c.3e.2028.2029', rules.escaped);
  }
  return rules;
}

/**
 * @param {string} list
 * @param {Set<number>} escaped
 */
function addEscapes(list, escaped) {
  let previous = -1;
  for (const hex of list.split('.')) {
    const point = parseInt(hex, 16);
    if (!/^([1-7]?[0-9a-f]|202[89])$/.test(hex) || point <= previous) throw badLayout('the escape rule is malformed');
    escaped.add(point);
    previous = point;
  }
}

/**
 * @param {string} spelling
 * @param {string} lineEnd
 * @param {number} most The longest gap allowed.
 * @param {string} code The refusal for a longer one.
 */
export function parseGap(spelling, lineEnd, most, code) {
  /** @type {Record<string, string>} */
  const letters = { s: ' ', t: '\t', n: lineEnd, l: '\n', r: '\r' };
  let gap = '';
  for (const [, letter, count = '1'] of spelling.matchAll(/([stnlr])([1-9]\d+|[2-9])?|[^]/g)) {
    if (!letter) throw badLayout('a gap is malformed');
    if (gap.length + letters[letter].length * Number(count) > most) throw new Refusal(code, 'a gap is too long');
    gap += letters[letter].repeat(Number(count));
  }
  return gap;
}

/**
 * @param {string} text
 * @returns {Map<number, string>} Replacements by offset.
 */
export function parseExceptions(text) {
  const exceptions = new Map();
  let offset = 0;
  for (const exception of text === '' ? [] : text.split(' ')) {
    const [distance] = /^(0|[1-9]\d*)/.exec(exception) ?? [];
    offset += Number(distance);
    if (!distance || exceptions.has(offset)) throw badLayout('an exception has no distance');
    exceptions.set(offset, exception.slice(distance.length));
  }
  return exceptions;
}
