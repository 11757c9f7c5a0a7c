// Writes the view of a projection to stdout.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { decodeAll } from './lib/index.mjs';

function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      options: { base: { type: 'string' }, key: { type: 'string' }, dictionary: { type: 'string', multiple: true } },
      allowPositionals: true,
    });
    if (positionals.length === 1) return { file: positionals[0], ...values };
  } catch {
    // The usage line covers an unknown flag too.
  }
  console.error('usage: node decode.mjs FILE [--base FILE] [--key FILE] [--dictionary FILE]...');
  return process.exit(2);
}

/** @param {string | undefined} path */
const readIfGiven = (path) => (path === undefined ? undefined : readFileSync(path));

const { file, base, key, dictionary = [] } = readArguments();
try {
  const dictionaries = dictionary.map((path) => readFileSync(path));
  const all = decodeAll(readFileSync(file), { base: readIfGiven(base), key: readIfGiven(key), dictionaries });
  for (const { view } of all) process.stdout.write(view);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
