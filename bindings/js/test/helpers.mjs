// bindings/test copies these tests next to the installed package, and sets the two variables.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const fromCheckout = (path) => readFileSync(join(process.env.PITH_CHECKOUT, path));

export const command = (input, ...args) => new Uint8Array(execFileSync(process.env.PITH_COMMAND, args, { input, stdio: 'pipe' }));

export const vectors = ['text', 'text2', 'binary', 'binary2', 'semaprax', 'conversation'].flatMap((name) =>
  JSON.parse(fromCheckout(`schemas/vectors/${name}.json`)).map((vector) => ({ ...vector, name: `${name}/${vector.name}` })),
);
