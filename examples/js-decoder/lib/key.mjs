// docs/text-format.md, "Detached texts".
import { readEdited } from './bytes.mjs';
import { Refusal } from './refusal.mjs';
import { handleAt } from './scanner.mjs';

/**
 * @param {Buffer | undefined} file
 * @param {{digest: string, detached: number}} header The text's header.
 * @returns {{digest: string, ids: Map<string, string>}}
 */
export function readKey(file, header) {
  if (!file) throw new Refusal('missing-key', 'the text is detached and no key was given');
  const [first, ...lines] = readEdited(file, 'bad-key').split('\n');
  if (/^pithkey(?!1(\s|$))\d/.test(first)) throw new Refusal('unknown-version', "the key's version is not 1");
  const [, digest, count] = /^pithkey1 ([0-9a-f]{64}) (0|[1-9]\d*)$/.exec(first) ?? [];
  if (!digest) throw new Refusal('bad-key', 'line 1 of the key is malformed');
  if (Number(count) !== header.detached || !digest.startsWith(header.digest)) {
    throw new Refusal('wrong-key', 'the key belongs to another text');
  }
  if (lines.length !== header.detached) throw new Refusal('bad-key', `the key does not have ${count} IDs`);

  const ids = new Map();
  let previous = '';
  for (const [index, line] of lines.entries()) {
    const [, handle, id] = /^\$([A-Z]+) ([!#-[\]-~]{1,256})$/.exec(line) ?? [];
    if (handle !== handleAt(index).toUpperCase() || id <= previous) {
      throw new Refusal('bad-key', `line ${index + 2} of the key is malformed or out of order`);
    }
    ids.set(handle, id);
    previous = id;
  }
  return { digest, ids };
}
