// The loss of real models on real formulas, with nothing erased, against that of transformers.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleCorpus, sampleTrees } from '@mathlens/corpus';
import { HubUnreachable, openCheckpoint } from '@mathlens/encoder';
import { openLanguageModel } from '@mathlens/encoder/language-model';
import { erased } from '@mathlens/probe/erasure';
import { expect, test } from 'vitest';
import { scratchFolder } from './scratch.ts';

const python = process.env.MATHLENS_PYTHON || '.venv/bin/python';
let formulas;

async function realFormulas() {
  const sample = await sampleCorpus(
    { dataset: 'math-se' },
    { sizes: { train: 1, dev: 1, test: 8 } },
  );
  return sampleTrees(sample).test.map(({ tokens }) => tokens);
}

test.for([
  'openai-community/gpt2',
  'HuggingFaceTB/SmolLM2-135M-Instruct',
  'google-bert/bert-base-cased',
])(
  'with a subspace of rank 0, the loss of %s equals that of transformers',
  async (id, { skip }) => {
    skip(!process.env.MATHLENS_DATA, 'MATHLENS_DATA names no mirror of the data sets');
    skip(
      !existsSync(python),
      `there is no ${python} with test/reference/requirements.txt installed`,
    );
    const checkpoint = await openCheckpoint({ id }).catch((error) => {
      skip(error instanceof HubUnreachable, error.message);
      throw error;
    });
    await checkpoint.fetch();
    const tokens = await (formulas ??= realFormulas());
    const path = join(scratchFolder(), 'formulas.json');
    writeFileSync(path, JSON.stringify(tokens));
    const printed = execFileSync(python, ['test/reference/loss_reference.py', id, path], {
      stdio: 'pipe',
      env: { ...process.env, HF_HUB_OFFLINE: '1' },
    });
    const theirs = JSON.parse(printed).flat();

    const none = new Float32Array();
    const subspace = { read: none, write: none, mean: new Float32Array(checkpoint.config.width) };
    const model = await openLanguageModel(checkpoint);
    const found = await model.losses(tokens, 6, [(states) => erased(states, subspace, {})]);
    const ours = found.flatMap(({ losses }) => losses[0]);
    expect(ours).toHaveLength(theirs.length);
    const largest = Math.max(...ours.map((loss, at) => Math.abs(loss - theirs[at])));
    console.log(
      `${id}: the losses of ${ours.length} pieces differ by at most ${largest.toExponential(1)}`,
    );
    expect(largest).toBeLessThan(1e-3);
  },
);
