import { provide } from './engine.js';
import { prepare, startNow, type Exports } from './wasi.js';

const response = await fetch(new URL('./pith.wasm', import.meta.url));
if (!response.ok) throw new Error(`pith-codec cannot load ${response.url}: status ${response.status}`);
// Unlike compileStreaming, this does not depend on the type that a server gives the file.
const module = await WebAssembly.compile(await response.arrayBuffer());

// On its main thread, Chromium makes a large instance only asynchronously. So one is always kept ready.
let ready: (() => Exports) | undefined;

async function getReady(): Promise<void> {
  const [imports, start] = prepare(module);
  const instance = await WebAssembly.instantiate(module, imports);
  ready = () => start(instance);
}

await getReady();
provide(() => {
  const taken = ready;
  if (!taken) return startNow(module);
  ready = undefined;
  void getReady();
  return taken();
});

export * from './index.js';
