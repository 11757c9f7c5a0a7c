// Tells whether the output of a delta is a view at all.
import { readUnicode } from './bytes.mjs';
import { closingQuote } from './canonical.mjs';
import { checkDepth } from './nesting.mjs';
import { Refusal } from './refusal.mjs';

/**
 * Cuts the view into its values, and leaves the grammar of each to JSON.parse.
 * @param {Buffer} view
 * @param {number} depthLimit
 */
export function checkView(view, depthLimit) {
  const text = readUnicode(view, 'not-unicode');
  const token = /["[\]{}]|[^"[\]{} \t\r\n]+/g;
  const notJson = () => new Refusal('json-syntax', 'the output is not JSON');
  let depth = 0;
  let start = 0;
  for (let found; (found = token.exec(text)); ) {
    if (found[0] === '"') token.lastIndex = closingQuote(text, found.index) + 1 || text.length;
    else if (found[0] === '[' || found[0] === '{') checkDepth(++depth, depthLimit);
    else if (found[0] === ']' || found[0] === '}') depth--;
    else if (depth === 0 && /[^ \t\r\n]/.test(text.charAt(token.lastIndex))) throw notJson();
    if (depth > 0) continue;
    try {
      JSON.parse(text.slice(start, token.lastIndex));
    } catch {
      throw notJson();
    }
    start = token.lastIndex;
  }
  if (depth > 0 || start === 0) throw notJson();
}
