import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

// These are older than the linter.
const decoderOfFormat1 = [
  'decode.mjs',
  'lib/{bytes,canonical,columns,delta,frame-header,index,key,layout-rules,layout,nesting,reader,refusal,scanner,streams}.mjs',
  'lib/{text-expand,text-header,text-parse,view}.mjs',
  'test/{command,samples,vectors}.test.mjs',
].map((pattern) => `examples/js-decoder/${pattern}`);

export default [
  { ignores: [...decoderOfFormat1, 'codec/tokens/testdata/reference/count.mjs', 'transport/mcp/interop/interop.test.js'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['**/*.ts'] })),
];
