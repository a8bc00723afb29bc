import { expect, it, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { createProgram } from '../src/program.ts';

vi.mock('onnxruntime-node', () => ({
  get default() {
    throw new Error('No such binding');
  },
}));
vi.mock('@xenova/transformers', () => {
  throw new Error("The tokenizers' library was loaded, and would have failed in its own words.");
});
vi.mock('@mathlens/nx-plugin/run-nx', () => ({ runThroughNx: async () => 1 }));

const run = (...args) => createProgram().parseAsync(args, { from: 'user' });
const refusal = 'ONNX Runtime does not load on this machine';

it.each([
  'embed --model m --formulas f.txt --out v.safetensors',
  'tree --probe results x',
  'score --probe results --formulas f.txt',
  'serve --probe results --port 0',
  'premises score --model m.safetensors a b',
  'cache list',
  'start offline',
])('%s says that ONNX Runtime does not load', async (line) => {
  await expect(run(...line.split(' '))).rejects.toThrow(refusal);
});

it('so does training with a sentence encoder', async () => {
  const flags = ['--library', 'sample-library', '--encoder', fixture('tiny-bert')];
  await expect(run('premises', 'train', ...flags, '--out', scratchFolder())).rejects.toThrow(
    refusal,
  );
});
