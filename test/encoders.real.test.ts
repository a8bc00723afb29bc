import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleCorpus, sampleTrees } from '@mathlens/corpus';
import { HubUnreachable, openCheckpoint } from '@mathlens/encoder';
import { expect, test } from 'vitest';
import { compareWithPython } from '../packages/encoder/test/reference.ts';
import { scratchFolder } from './scratch.ts';

const python = process.env.MATHLENS_PYTHON || '.venv/bin/python';
const withStates = 100;
let formulas;

async function realFormulas() {
  const sample = await sampleCorpus(
    { dataset: 'math-se' },
    { sizes: { train: 2000, dev: 1, test: 1 } },
  );
  return sampleTrees(sample).train.map(({ tokens }) => tokens);
}

test.for(['google-bert/bert-base-cased', 'FacebookAI/roberta-base'])(
  '%s equals transformers',
  async (id, { skip }) => {
    skip(!process.env.MATHLENS_DATA, 'MATHLENS_DATA names no mirror of the data sets');
    skip(
      !existsSync(python),
      `there is no ${python} with test/reference/requirements.txt installed`,
    );
    try {
      await (await openCheckpoint({ id })).fetch();
    } catch (error) {
      skip(error instanceof HubUnreachable, error.message);
      throw error;
    }
    const [tokens, expected] = ['tokens.json', 'expected.safetensors'].map((name) =>
      join(scratchFolder(), name),
    );
    writeFileSync(tokens, JSON.stringify(await (formulas ??= realFormulas())));
    const args = [
      'test/reference/encoder_reference.py',
      id,
      tokens,
      expected,
      '--states',
      withStates,
    ];
    execFileSync(python, args, { stdio: 'pipe', env: { ...process.env, HF_HUB_OFFLINE: '1' } });

    const result = await compareWithPython({ id }, expected, withStates);
    console.log(
      `${id}: the largest difference in any layer is ${result.largestError.toExponential(1)}`,
    );
    expect(result.pieces).toHaveLength(2000);
    expect(result.pieces).toEqual(result.theirPieces);
    expect([result.layers, result.theirLayers]).toEqual([13, 13]);
    expect(result.largestError).toBeLessThan(1e-3);
  },
);
