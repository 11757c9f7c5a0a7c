// From the canonical form to the view: docs/layout.md, "Prediction" and "Exceptions".
import { toBuffer, toUnicode } from './bytes.mjs';
import { closingQuote } from './canonical.mjs';
import { badLayout, parseExceptions, parseGap, parseRules } from './layout-rules.mjs';
import { Refusal } from './refusal.mjs';

/**
 * @typedef {import('./bytes.mjs').Bytes} Bytes
 *
 * @typedef {object} Open A container that is being written.
 * @property {string} margin The margin at its opening bracket.
 * @property {string} opening Its opening gap.
 * @property {string} [comma] The gap after its latest comma.
 * @property {string} [objectGap] The opening gap of the nearest object, itself included.
 */

const SCALAR = /[\w.+-]+/y;
const UNIT = /\\u.{4}|\\.|[^\x80-\xff]|[\xc0-\xff][\x80-\xbf]+/g;

/** @param {string} gap */
const breaks = (gap) => gap.includes('\n');

/**
 * @param {Bytes} canonical
 * @param {string} rules
 * @param {string} exceptions
 * @param {number} size The declared size of the view.
 * @returns {Buffer}
 */
export function applyLayout(canonical, rules, exceptions, size) {
  if (rules === '' && exceptions === '') return toBuffer(canonical);
  return new Writer(canonical, parseRules(rules), parseExceptions(exceptions), size).write();
}

class Writer {
  #out = '';
  #margin = '';
  /** @type {Open[]} */
  #open = [];
  #canonical;
  #rules;
  #exceptions;
  #room;

  /**
   * @param {Bytes} canonical
   * @param {import('./layout-rules.mjs').Rules} rules
   * @param {Map<number, string>} exceptions
   * @param {number} size
   */
  constructor(canonical, rules, exceptions, size) {
    this.#canonical = canonical;
    this.#rules = rules;
    this.#exceptions = exceptions;
    // Three bytes of UTF-8 may be two of UTF-16. The caller checks the exact size.
    this.#room = rules.flags.has('utf16le') || rules.flags.has('utf16be') ? size * 1.5 : size;
  }

  write() {
    const text = this.#canonical;
    const { gaps, flags, lineEnd } = this.#rules;
    const isSequence = text.endsWith('\n');
    for (let at = 0; at < text.length; ) {
      if (text[at] !== '\n') {
        if (text[at - 1] !== '\n') this.#gapBefore(at);
        at = this.#token(at);
        continue;
      }
      const isLast = at === text.length - 1;
      const gap = this.#gap(at, (isLast ? gaps.end : gaps.between) ?? lineEnd);
      if (gap === '' && !isLast && /\w/.test(text[at - 1])) throw badLayout('two values run into each other');
      at++;
    }
    if (!isSequence) this.#gap(text.length, gaps.end ?? '');
    if (this.#exceptions.size > 0) throw badLayout('an exception is at neither a gap nor a unit');

    if (!flags.has('utf16le') && !flags.has('utf16be')) return toBuffer((flags.has('bom') ? '\xef\xbb\xbf' : '') + this.#out);
    const wide = Buffer.from(`\ufeff${toUnicode(this.#out)}`, 'utf16le');
    return flags.has('utf16be') ? wide.swap16() : wide;
  }

  /** @param {number} at The offset of a token. */
  #gapBefore(at) {
    const { gaps, lineEnd } = this.#rules;
    const previous = this.#canonical[at - 1];
    const next = this.#canonical[at];
    const space = gaps.indent === undefined ? '' : ' ';
    const open = this.#open[this.#open.length - 1];

    if (at === 0) this.#gap(at, gaps.start ?? '');
    else if (previous === '{' && next === '}') this.#gap(at, gaps.braces ?? '');
    else if (previous === '[' && next === ']') this.#gap(at, gaps.brackets ?? '');
    else if (previous === '{') open.objectGap = open.opening = this.#gap(at, gaps.object ?? this.#indented(open, true));
    else if (previous === '[') {
      const list = next === '[' || next === '{' ? undefined : gaps.list;
      open.opening = this.#gap(at, list ?? gaps.array ?? this.#indented(open, false));
    } else if (previous === ',') {
      open.comma = this.#gap(at, open.comma ?? (breaks(open.opening) ? open.opening : (gaps.comma ?? space)));
    } else if (previous === ':') this.#gap(at, gaps.colon ?? space);
    else if (next === ':') this.#gap(at, gaps.key ?? '');
    else if (next === ',') this.#gap(at, '');
    else this.#gap(at, breaks(open.opening) ? lineEnd + open.margin : open.opening);
  }

  /**
   * The opening gap of a container for which no rule gives one.
   * @param {Open} open
   * @param {boolean} isObject
   */
  #indented({ objectGap }, isObject) {
    const { gaps, lineEnd } = this.#rules;
    if (gaps.indent === undefined) return '';
    if (objectGap !== undefined && !breaks(objectGap)) return isObject ? objectGap : '';
    return lineEnd + this.#margin + gaps.indent;
  }

  /**
   * Writes the predicted gap, or the exception to it.
   * @param {number} at
   * @param {string} predicted
   */
  #gap(at, predicted) {
    const spelling = this.#takeException(at);
    const gap = spelling === undefined ? predicted : parseGap(spelling, this.#rules.lineEnd, this.#room, 'expansion');
    if (breaks(gap)) this.#margin = gap.slice(gap.lastIndexOf('\n') + 1);
    this.#append(gap);
    return gap;
  }

  /**
   * Writes a token and gives the offset after it.
   * @param {number} at
   */
  #token(at) {
    const text = this.#canonical;
    if (text[at] === '"') {
      const end = closingQuote(text, at);
      const content = text.slice(at + 1, end).replace(UNIT, (unit, index) => this.#unit(unit, at + 1 + index));
      this.#append(`"${content}"`);
      return end + 1;
    }
    if ('[{'.includes(text[at])) this.#open.push({ margin: this.#margin, opening: '', objectGap: this.#open.at(-1)?.objectGap });
    if (']}'.includes(text[at])) this.#open.pop();
    SCALAR.lastIndex = at;
    const token = SCALAR.exec(text)?.[0] ?? text[at];
    this.#append(token);
    return at + token.length;
  }

  /**
   * @param {Bytes} unit
   * @param {number} at
   */
  #unit(unit, at) {
    const { flags, escaped } = this.#rules;
    const character = unit.length === 1 ? unit : String(JSON.parse(`"${toUnicode(unit)}"`));
    const replacement = this.#takeException(at);
    if (replacement === undefined) {
      const point = character.charCodeAt(0);
      if (unit.startsWith('\\u') || escaped.has(point) || (point >= 0x80 && flags.has('ascii'))) {
        return escapes(character, flags.has('upper'));
      }
      return unit === '/' && flags.has('slash') ? '\\/' : unit;
    }
    if (replacement === 'c') return unit;
    if (replacement === '/' && unit === '/') return '\\/';
    const written = replacement.replaceAll('u', '\\u');
    if (written.replace(/[A-F]/g, (digit) => digit.toLowerCase()) === escapes(character, false)) return written;
    throw badLayout(`the exception at offset ${at} does not denote its unit`);
  }

  /** @param {number} at */
  #takeException(at) {
    const replacement = this.#exceptions.get(at);
    this.#exceptions.delete(at);
    return replacement;
  }

  /** @param {Bytes} bytes */
  #append(bytes) {
    if (this.#out.length + bytes.length > this.#room) throw new Refusal('expansion', 'the layout outgrows the view');
    this.#out += bytes;
  }
}

/**
 * Spells a character as one `\u` escape, or as a pair.
 * @param {string} character
 * @param {boolean} upper
 */
function escapes(character, upper) {
  return character.replace(/[^]/g, (half) => {
    const hex = half.charCodeAt(0).toString(16).padStart(4, '0');
    return `\\u${upper ? hex.toUpperCase() : hex}`;
  });
}
