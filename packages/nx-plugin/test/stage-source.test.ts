import { expect, test } from 'vitest';
import { traceSource } from '../src/stage-source.ts';

const sourceOf = (stage) => traceSource([`experiment/src/stages/${stage}.ts`]);

test.for([
  ['embed', 'encoder/src/weights/pickle.ts', /^(probe|premises|report|latex)\//],
  [
    'probe',
    'probe/src/solvers/whitening.ts',
    /^(premises|report)\/|architectures|tokenizer|latex.*parse/,
  ],
  ['premises/train-siamese', 'compute/src/trace/kernels.ts', /^(probe|encoder|latex)\/|ranker/],
  ['premises/train-method', 'latex/src/parse/factors.ts', /^(probe|encoder|compute)\/|neural/],
  ['report', 'report/src/probing/browser/explorer.ts', /^(encoder|compute)\/|solvers/],
])('%s runs %s, and nothing like %s', async ([stage, needed, foreign]) => {
  const { files } = await sourceOf(stage);
  expect(files).toContain(needed);
  expect(files.filter((file) => foreign.test(file))).toEqual([]);
});

test('a library counts only for the stages that load it', async () => {
  expect((await sourceOf('probe')).libraries).toContain('onnxruntime-node');
  expect((await sourceOf('report')).libraries).toContain('katex');
  expect((await sourceOf('aggregate')).libraries).not.toContain('katex');
});

test('source that does not compile gets a message', async () => {
  await expect(sourceOf('absent')).rejects.toMatchObject({ name: 'InputError' });
});
