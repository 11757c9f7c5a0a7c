// @ts-check
// Reads sealed texts in their order: docs/conversations.md, "The format".
import { isValidUtf8, toBuffer } from './bytes.mjs';
import { Bounds } from './canonical.mjs';
import { checkExpected, checkLimits, identify } from './checks.mjs';
import { Memory } from './memory.mjs';
import { Refusal } from './refusal.mjs';
import { Scanner } from './scanner.mjs';
import { computeCheck, findSeal, readSeal, readSealFields } from './seal.mjs';
import { Expander } from './text-expand.mjs';
import { Parser } from './text-parse.mjs';

/** @typedef {import('./index.mjs').Limits} Limits */

/** A seal declares no size, so only the reader's limit bounds the view. */
class SealedBounds extends Bounds {
  keepsMembers = true;

  /** @param {number} length */
  checkLength(length) {
    if (length > this.room) throw new Refusal('view-too-large', 'the views together are over the limit');
  }
}

export class Conversation {
  #memory = new Memory();
  #binding = { profile: '', root: '', revision: '' };
  #texts = 0;
  #check = '';
  #viewBytes = 0;
  #limits;
  #expect;

  /**
   * @param {Limits} limits
   * @param {Partial<import('./index.mjs').Identity>} expect
   */
  constructor(limits, expect) {
    this.#limits = limits;
    this.#expect = expect;
  }

  /**
   * Replaces each sealed text in a tool's result by its view.
   * @param {Buffer} result
   */
  readResult(result) {
    const scanner = new Scanner(result.toString('latin1'));
    const parts = [];
    for (let start; (start = findSeal(scanner)) >= 0; ) {
      parts.push(result.subarray(scanner.at, start));
      scanner.at = start;
      const { decoded: { view }, isQuote } = this.readText(scanner);
      const isSequence = !isQuote && view.at(-1) === 0x0a;
      parts.push(isSequence ? view.subarray(0, -1) : view);
    }
    return Buffer.concat([...parts, result.subarray(scanner.at)]);
  }

  /**
   * Reads the text at whose seal the scanner stands.
   * @param {Scanner} scanner
   */
  readText(scanner) {
    scanner.version = 2;
    const { number, check } = readSeal(scanner);
    const next = this.#texts + 1;
    if (number > next) throw scanner.refusal('missing-text', `text ${next} is missing`);
    if (number < next) throw scanner.refusal('text-order', `text ${number} stands where text ${next} belongs`);
    if (!check.startsWith(this.#check.slice(-2))) throw scanner.refusal('foreign-text', 'the text is of another conversation');

    const fields = readSealFields(scanner, number === 1);
    if (number === 1) this.#binding = fields;
    checkLimits({ ...fields, size: 0 }, this.#limits);
    const isQuote = fields.quote > 0;
    const view = isQuote ? readQuote(scanner, fields.quote) : this.#expand(scanner, number, fields);
    const decoded = identify(toBuffer(view), this.#binding);
    if (computeCheck(this.#check, decoded.digest, isQuote) !== check) {
      throw new Refusal('digest-mismatch', `text ${number} does not have the check of its seal`);
    }
    checkExpected(decoded, this.#expect);
    this.#texts = number;
    this.#check = check;
    return { decoded, isQuote };
  }

  /**
   * @param {Scanner} scanner
   * @param {number} number
   * @param {import('./seal.mjs').Fields} fields
   */
  #expand(scanner, number, { body, values }) {
    const { viewBytes, depth } = this.#limits;
    const start = scanner.at;
    const tree = new Parser(scanner, depth, this.#memory).parseSealed(body);
    if (!isValidUtf8(scanner.text.slice(start, scanner.at))) throw new Refusal('not-unicode', `text ${number} is not UTF-8`);
    const bounds = new SealedBounds(viewBytes - this.#viewBytes, false, depth);
    const view = new Expander(tree, new Map(), bounds, this.#memory).expand(values);
    this.#viewBytes += view.json.length;
    if (this.#memory.recalledBytes > 64 * this.#viewBytes) {
      throw new Refusal('expansion', 'the recalled objects are out of proportion to the views');
    }
    this.#memory.addText(number, tree, view);
    return view.json;
  }
}

/**
 * Reads a sealed text that stands where any projection may.
 * @param {Scanner} scanner
 * @param {Limits} limits
 */
export function decodeLoneText(scanner, limits) {
  // This comes first, since the rules for editors may have changed the bytes of a quote.
  const ahead = new Scanner(scanner.text);
  if (readSeal(ahead).number === 1 && readSealFields(ahead, true).quote > 0) {
    throw new Refusal('not-projection', 'a quote holds words, not a view');
  }
  const { decoded } = new Conversation(limits, {}).readText(scanner);
  if (!scanner.done) throw scanner.refusal('trailing-bytes', 'something follows the text');
  return decoded;
}

/**
 * @param {Scanner} scanner
 * @param {number} length
 */
function readQuote(scanner, length) {
  const quote = scanner.text.slice(scanner.at, scanner.at + length);
  if (quote.length < length) throw scanner.refusal('truncated', 'the quote ends early');
  scanner.at += length;
  return quote;
}
