import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sampleCorpus, sampleTrees } from '@mathlens/corpus';
import { HubUnreachable, openCheckpoint } from '@mathlens/encoder';
import { tokenize } from '@mathlens/latex';
import { afterAll, expect, test } from 'vitest';
import { openFiles } from '../packages/encoder/src/hub/model-files.ts';
import { compareWithPython, piecesOf } from '../packages/encoder/test/reference.ts';
import { scratchFolder } from './scratch.ts';

const python = process.env.MATHLENS_PYTHON || '.venv/bin/python';
const withStates = 16;

/** Each model, with the files that are its tokenizer when there is no tokenizer.json. */
const usual = {
  'google-bert/bert-base-cased': ['vocab.txt'],
  'FacebookAI/roberta-base': ['vocab.json', 'merges.txt'],
  'albert/albert-base-v2': ['spiece.model'],
  'distilbert/distilbert-base-uncased': ['vocab.txt'],
  'openai-community/gpt2': ['vocab.json', 'merges.txt', 'config.json'],
};
const further = {
  'FacebookAI/roberta-large': [],
  'FacebookAI/xlm-roberta-base': ['sentencepiece.bpe.model'],
  'HuggingFaceTB/SmolLM2-135M-Instruct': [],
  'EleutherAI/pythia-70m': [],
  'answerdotai/ModernBERT-base': [],
  'sentence-transformers/all-mpnet-base-v2': ['vocab.txt'],
};
const restOfPaper = [
  'AnReu/math_albert',
  'allenai/scibert_scivocab_cased',
  'AnReu/math_pretrained_bert',
  'tbs17/MathBERT',
  'tbs17/MathBERT-custom',
  'AnReu/math_pretrained_roberta',
  'shauryr/arqmath-roberta-base',
  'uf-aice-lab/math-roberta',
  'witiko/mathberta',
];
const unboundedStates = /gpt2|SmolLM2|pythia|ModernBERT/;
/** In float32, Python's own vectors for Pythia lie 1.5e-3 of their length from those in float64. */
const widerBounds = { 'EleutherAI/pythia-70m': 3e-3 };
const lenders = { 'shauryr/arqmath-roberta-base': 'FacebookAI/roberta-base' };

const folder = mkdtempSync(join(tmpdir(), 'mathlens-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
const expectedFile = (id) => join(folder, `${id.replace('/', '--')}.safetensors`);
const sourceOf = (id) => ({ id, tokenizer: lenders[id] && { id: lenders[id] } });
let formulas;

/** 2,000 formulas, each spaced and then as written. */
async function realFormulas() {
  const sizes = { train: 2000, dev: 1, test: 1 };
  const sample = await sampleCorpus({ dataset: 'math-se' }, { sizes });
  return sampleTrees(sample).train.flatMap(({ latex, tokens }) => {
    const found = tokenize(latex);
    const spans = found.map(({ start, end }) => [start, end]);
    return [tokens, { text: latex, tokens: found.map(({ text }) => text), spans }];
  });
}

/** Python is slow to start, so it does several models at once. */
async function runPython(ids) {
  for (const id of ids) await (await openCheckpoint(sourceOf(id))).fetch();
  const path = join(folder, 'formulas.json');
  writeFileSync(path, JSON.stringify(await (formulas ??= realFormulas())));
  const args = [
    'test/reference/encoder_reference.py',
    path,
    ...ids.flatMap((id) => [id, expectedFile(id)]),
    ...['--states', withStates],
    ...ids.flatMap((id) => (lenders[id] ? ['--tokenizer', lenders[id]] : [])),
  ];
  execFileSync(python, args, { stdio: 'pipe', env: { ...process.env, HF_HUB_OFFLINE: '1' } });
}

/** Listing the few that differ is more use than a diff of thousands. */
async function differing(ours, theirs) {
  const differs = (_, at) => JSON.stringify(ours[at]) !== JSON.stringify(theirs[at]);
  return (await formulas).filter(differs).map((formula) => formula.text ?? formula.join(' '));
}

test.for([...Object.keys({ ...usual, ...further }), ...restOfPaper])(
  '%s equals transformers',
  async (id, { skip }) => {
    skip(!usual[id] && !process.env.MATHLENS_ALL_MODELS, 'MATHLENS_ALL_MODELS is not set');
    skip(!process.env.MATHLENS_DATA, 'MATHLENS_DATA names no mirror of the data sets');
    skip(
      !existsSync(python),
      `there is no ${python} with test/reference/requirements.txt installed`,
    );
    const bare = scratchFolder();
    const bareFiles = { ...usual, ...further }[id] ?? [];
    try {
      if (!existsSync(expectedFile(id))) await runPython(usual[id] ? Object.keys(usual) : [id]);
      const files = await openFiles({ id });
      for (const file of [...bareFiles, 'tokenizer_config.json']) {
        const path = await files.find(file);
        if (path) copyFileSync(path, join(bare, file));
        else if (bareFiles.includes(file)) throw files.lacks(file);
      }
    } catch (error) {
      const refused =
        error instanceof InputError && /status 40\d|gated|disabled/.test(error.message);
      skip(error instanceof HubUnreachable || refused, error.message);
      throw error;
    }

    const result = await compareWithPython(sourceOf(id), expectedFile(id), withStates);
    const unaligned = result.pieces.filter((pieces) => pieces === 'unaligned').length;
    console.log(
      `${id}: the largest difference in any layer is ${result.largestError.toExponential(1)}, or ${result.largestRelativeError.toExponential(1)} of a vector's length, and ${unaligned} formulas are unaligned`,
    );
    expect(result.pieces).toHaveLength(4000);
    expect(await differing(result.pieces, result.theirPieces)).toEqual([]);
    expect(result.layers).toBe(result.theirLayers);
    expect(result.largestRelativeError).toBeLessThan(widerBounds[id] ?? 1e-3);
    // Where no norm follows a residual sum, states reach the thousands, and their errors grow with them.
    if (!unboundedStates.test(id)) expect(result.largestError).toBeLessThan(1e-3);
    if (bareFiles.length === 0) return;
    const borrower = await openCheckpoint({ id, tokenizer: { folder: bare } });
    expect(await differing(await piecesOf(borrower, await formulas), result.pieces)).toEqual([]);
  },
);
