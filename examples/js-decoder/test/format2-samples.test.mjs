import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decode, decodeConversation } from '../lib/index.mjs';

const read = (path) => readFileSync(new URL(`../../../testdata/format2/${path}`, import.meta.url));
const { projections, conversations } = JSON.parse(read('manifest.json'));
assert.ok(projections.length > 0 && conversations.length > 0, 'the manifest lists no samples');

for (const { file, view, digest, dictionary, profile = '', root = '', revision = '' } of projections) {
  test(file, () => {
    const dictionaries = dictionary ? [read(dictionary)] : [];
    assert.deepEqual(decode(read(file), { dictionaries }), { view: read(view), digest, profile, root, revision });
  });
}

const resultsIn = (path) => JSON.parse(read(path)).messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

for (const { file, view } of conversations) {
  test(file, () => assert.deepEqual(decodeConversation(resultsIn(file)).map(String), resultsIn(view)));
}
