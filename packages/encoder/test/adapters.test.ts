import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { checkpointFingerprint, embed, openCheckpoint } from '../src/index.ts';
import { stepsOfRevisions } from '../src/model.ts';
import { narrowed } from '../src/weights/weights.ts';
import { copyOf, editJson, embedWith } from './folders.ts';
import { startHub } from './mock-hub.ts';
import { compareWithPython } from './reference.ts';

const base = { folder: fixture('tiny-bert') };

function adapterWith(keys = {}) {
  const folder = copyOf('tiny-adapters/patterns');
  editJson(join(folder, 'adapter_config.json'), (config) =>
    Object.assign(config, { base_model_name_or_path: base.folder }, keys),
  );
  return folder;
}

test.each([
  [
    'patterns',
    'tiny-bert',
    'patterns of rank and alpha, embeddings, biases, modules_to_save and a head',
  ],
  ['conv1d', 'tiny-gpt2', 'DoRA on weights that are stored transposed'],
  ['all-linear', 'tiny-llama', 'every linear map, and saved norms'],
  ['dora', 'tiny-roberta', 'DoRA and rsLoRA'],
  ['added-tokens', 'tiny-distilbert', 'a tokenizer of its own, a resized table and lora_bias'],
])('the adapter %s of %s equals the model that peft merges: %s', async (name, of) => {
  const folder = fixture(`tiny-adapters/${name}`);
  const source = { folder, base: { folder: fixture(of) } };
  const result = await compareWithPython(source, join(folder, 'expected.safetensors'));
  expect(result.pieces).toEqual(result.theirPieces);
  expect(result.layers).toBe(result.theirLayers);
  expect(result.largestError).toBeLessThan(1e-4);
});

test('a part of a pass gets the same merged weights as the whole', async () => {
  const { config, weights } = await openCheckpoint({ folder: adapterWith() });
  for (const selection of [{ to: 0, pieces: [3, 40] }, { from: 1 }])
    expect(narrowed(await weights(selection), config, selection)).toEqual(
      narrowed(await weights(), config, selection),
    );
});

test.each([
  [{ peft_type: 'IA3' }, 'is an adapter with peft_type: "IA3"'],
  [{ init_lora_weights: 'pissa_niter_4' }, 'init_lora_weights: "pissa_niter_4"'],
  [{ layer_replication: [[0, 2]] }, 'layer_replication: [[0,2]]'],
  [{ trainable_token_indices: [3] }, 'trainable_token_indices'],
  [{ r: 4 }, 'but its base and a rank of 4 call for'],
  [{ r: 'two' }, 'adapter_config.json cannot be used: r: '],
  [{ rank_pattern: { '(': 1 } }, 'has the pattern "(", which cannot be read'],
  [{ use_dora: true }, 'holds only a part of its update for bert.'],
  [{ base_model_name_or_path: null }, 'names no base'],
  [{ base_model_name_or_path: '/gone/bert' }, /base cannot be opened: .gone.bert .*\(--base\)/],
  [{ base_model_name_or_path: fixture('tiny-distilbert') }, 'fits no parameter of its base'],
])('an adapter with %j is refused', async (keys, message) => {
  await expect(openCheckpoint({ folder: adapterWith(keys) })).rejects.toThrow(message);
});

test('only an adapter takes a base, and weights beside its files are not merged again', async () => {
  await expect(openCheckpoint({ ...base, base })).rejects.toThrow('so it is no adapter');
  const folder = adapterWith();
  const merged = await embedWith(folder);
  cpSync(join(base.folder, 'config.json'), join(folder, 'config.json'));
  expect(await embedWith(folder)).toEqual(merged);
  cpSync(base.folder, folder, { recursive: true });
  expect(await embedWith(folder)).toEqual(await embedWith(base.folder));
});

test("an adapter's revision and fingerprint follow both of its parts", async () => {
  const source = { folder: adapterWith(), base: { folder: copyOf('tiny-bert') } };
  const seen = [];
  async function look() {
    const { revision } = await (await openCheckpoint(source)).info();
    seen.push(revision, await checkpointFingerprint(source));
  }
  await look();
  editJson(join(source.folder, 'adapter_config.json'), (config) => (config.lora_alpha = 5));
  await look();
  editJson(join(source.base.folder, 'config.json'), (config) => (config.layer_norm_eps = 0.1));
  await look();
  expect(new Set(seen).size).toBe(6);
});

test('fetching an adapter fetches its base', async () => {
  const hub = await startHub();
  const folder = adapterWith({ base_model_name_or_path: 'lab/tiny' });
  await (await openCheckpoint({ folder })).fetch();
  hub.stop();
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  const checkpoint = await openCheckpoint({ folder });
  expect(await embed(checkpoint, [['x']])).toEqual(await embedWith(adapterWith()));
  expect((await checkpoint.info()).adapter.base).toEqual({
    name: 'lab/tiny',
    origin: 'hub',
    revision: hub.commit,
  });
});

test('an adapter comes from the hub, where it has no config.json', async () => {
  const hub = await startHub('tiny-adapters/patterns');
  const checkpoint = await openCheckpoint({ id: 'lab/tiny', base });
  expect(await embed(checkpoint, [['x']])).toEqual(await embedWith(adapterWith()));
  expect(await checkpoint.info()).toMatchObject({
    origin: 'hub',
    adapter: { revision: hub.commit },
  });
});

test("a checkpoint with no tokenizer takes its run's, before its base's", async () => {
  const run = join(scratchFolder(), 'run');
  const [whole, adapter] = [join(run, 'checkpoint-1'), join(run, 'checkpoint-2')];
  cpSync(base.folder, whole, { recursive: true });
  cpSync(adapterWith(), adapter, { recursive: true });
  for (const file of ['tokenizer.json', 'tokenizer_config.json']) {
    cpSync(join(whole, file), join(run, file));
    rmSync(join(whole, file));
  }
  expect(await embedWith(whole)).toEqual(await embedWith(base.folder));
  for (const folder of [whole, adapter])
    expect((await (await openCheckpoint({ folder })).info()).tokenizer.name).toBe('run');
  mkdirSync(join(run, 'checkpoint-3'));
  const last = await openCheckpoint({ folder: run, lastCheckpoint: true });
  expect(await embed(last, [['x']])).toEqual(await embedWith(adapter));
  await expect(openCheckpoint({ folder: run })).rejects.toThrow('such as checkpoint-2');
});

test.each([
  ['step2000 step0 step1000', [2000, 0, 1000]],
  ['stage1-step150-tokens1B seed_0-step_20k', [150, 20000]],
  ['epoch-3 7', [3, 7]],
  ['step1000 main', [1, 2]],
  ['v1.0 v2.0', [1, 2]],
  ['a-5 b-5', [1, 2]],
  ['abcdef9 abcdef8', [1, 2]],
])('the revisions %s are the steps %j', (revisions, steps) => {
  expect(stepsOfRevisions(revisions.split(' '))).toEqual(steps);
});
