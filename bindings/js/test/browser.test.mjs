import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { command, fromCheckout, vectors } from './helpers.mjs';

test('it runs in Chromium', async (t) => {
  const server = createServer(({ url }, response) => {
    const path = `.${new URL(url, 'http://localhost').pathname}`;
    if (/\.(m?js|wasm)$/.test(path) && existsSync(path)) response.setHeader('Content-Type', 'text/javascript').end(readFileSync(path));
    else response.setHeader('Content-Type', 'text/html').end('<!doctype html><title>Pith</title>');
  });
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await chromium.launch({ executablePath: process.env.PITH_CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);

  const orders = String(fromCheckout('examples/data/orders.json'));
  const seen = await page.evaluate(
    async ([orders, vectors]) => {
      const pith = await import('/node_modules/pith-codec/dist/browser.js');
      const { failures, onAFullStack } = await import('/test/failures.mjs');
      const deep = '['.repeat(1000) + ']'.repeat(1000);
      return {
        failures: failures(pith, JSON.parse(vectors)),
        isDeepExact: pith.decode(pith.encode(deep)) === deep,
        onAFullStack: onAFullStack(() => pith.encode(deep)),
        text: pith.encode(orders),
      };
    },
    [orders, JSON.stringify(vectors)],
  );
  assert.deepEqual(seen, { failures: [], isDeepExact: true, onAFullStack: 'too-deep', text: new TextDecoder().decode(command(orders, 'encode')) });
});
