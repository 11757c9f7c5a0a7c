import { readFileSync } from 'node:fs';
import { provide } from './engine.js';
import { startNow } from './wasi.js';

let module: WebAssembly.Module | undefined;
provide(() => startNow((module ??= new WebAssembly.Module(readFileSync(new URL('./pith.wasm', import.meta.url))))));

export * from './index.js';
