// The decoders, ModernBERT and MPNet, against what make_tiny_models.py recorded of transformers.
import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { parametersOf } from '../src/architectures/lookup.ts';
import { forward, weightShapes } from '../src/fine-tuning.ts';
import { openCheckpoint } from '../src/index.ts';
import { closeTo, copyOf, editJson, saveWeights } from './folders.ts';
import { compareWithPython } from './reference.ts';

const recorded = (name) => JSON.parse(readFileSync(fixture(name), 'utf8'));
const range = (length) => [...Array(length).keys()];

function openEdited(name, edits, settings = {}) {
  const folder = copyOf(name);
  editJson(join(folder, 'config.json'), (config) => {
    for (const [key, value] of Object.entries(edits))
      config[key] = value === 'absent' ? undefined : value;
  });
  return openCheckpoint({ folder, ...settings });
}

test.each([
  ['tiny-gpt2'],
  ['tiny-gpt-neox'],
  ['tiny-llama'],
  ['tiny-mistral', 'tiny-llama'],
  ['tiny-qwen2', 'tiny-llama'],
  ['tiny-qwen3', 'tiny-llama'],
  ['tiny-modernbert'],
  ['tiny-mpnet'],
])('%s gives the pieces and layers of transformers', async (name, lender = undefined) => {
  const source = { folder: fixture(name), tokenizer: lender && { folder: fixture(lender) } };
  const result = await compareWithPython(source, join(source.folder, 'expected.safetensors'), 3);
  expect(result.pieces).toEqual(result.theirPieces);
  expect(result.layers).toBe(result.theirLayers);
  expect(result.largestError).toBeLessThan(1e-4);
});

test.each(recorded('tiny-variants.json'))(
  '%s with %j equals transformers, between other texts in its row',
  async (name, edits, length, theirs) => {
    const checkpoint = await openEdited(name, edits);
    const { config } = checkpoint;
    const [weights, shapes] = [await checkpoint.weights(), weightShapes(config)];
    // The first text has a length bucket to itself.
    const texts = [[9, 8], [3, 4, 5], range(length).map((at) => 5 + ((7 * at) % 200)), [6, 7]];
    const places = (value) =>
      tf.tensor1d(
        texts.flatMap((ids, text) => ids.map((id, at) => value({ id, at, text }))),
        'int32',
      );
    const batch = {
      pieces: places(({ id }) => id),
      positions: places(({ at }) => config.firstPosition + at),
      segments: tf.split(places(({ text }) => text).expandDims(), [2, -1], 1),
    };
    const weight = (key) => tf.tensor(weights.get(key), shapes.get(key));
    const states = forward({ config, weight, batch }).at(-1).arraySync();
    expect(states.at(-3).slice(0, theirs.length)).toEqual(closeTo(theirs));
  },
);

test.each(recorded('tiny-initial.json'))(
  'the twin of %s starts as transformers starts it',
  async (name, edits, theirs) => {
    const twin = await openEdited(name, edits, { randomWeights: 0 });
    const weights = await twin.weights();
    const parameters = parametersOf(twin.config);
    const keyOf = ({ name, checkpointName }) => checkpointName ?? name;
    expect(parameters.map(keyOf).sort()).toEqual(Object.keys(theirs).sort());
    for (const parameter of parameters) {
      const [values, key] = [weights.get(parameter.name), keyOf(parameter)];
      const [mean, deviation, largest, zeroRows] = theirs[key];
      if (deviation === 0) {
        expect(new Set(values), key).toEqual(new Set([mean]));
        continue;
      }
      const ourDeviation = Math.sqrt(values.reduce((sum, x) => sum + x * x, 0) / values.length);
      const ourLargest = values.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
      // Two samples' deviations differ by about 1 / √count of their size.
      expect(Math.abs(ourDeviation / deviation - 1), key).toBeLessThan(
        4 / Math.sqrt(values.length),
      );
      expect(Math.abs(Math.log(ourLargest / largest)), key).toBeLessThan(0.4);
      const [rows, width] = parameter.shape;
      const isZero = (row) => values.subarray(row * width, (row + 1) * width).every((x) => !x);
      expect(range(rows).filter(isZero), key).toEqual(zeroRows);
    }
  },
);

const families = ['gpt2', 'gpt-neox', 'llama', 'mistral', 'qwen2', 'qwen3', 'modernbert', 'mpnet'];

test.each(families)('tiny-%s is read without a head, and without a model_type', async (family) => {
  const checkpoint = await openCheckpoint({ folder: fixture(`tiny-${family}`) });
  const weights = await checkpoint.weights();
  const parameters = parametersOf(checkpoint.config);
  const byStoredName = (value) =>
    new Map(parameters.map((each) => [each.checkpointName ?? each.name, value(each)]));
  const folder = copyOf(`tiny-${family}`);
  await saveWeights(
    folder,
    byStoredName(({ name }) => weights.get(name)),
    byStoredName(({ shape }) => shape),
  );
  editJson(join(folder, 'config.json'), (config) => delete config.model_type);
  const bare = await openCheckpoint({ folder });
  expect(bare.config).toEqual(checkpoint.config);
  // toEqual is slow on typed arrays.
  deepStrictEqual(await bare.weights(), weights);
});

test.each([
  ['tiny-llama', { bos_token_id: 7 }, true, 7],
  ['tiny-qwen2', { bos_token_id: null, eos_token_id: [9, 4] }, true, 9],
  ['tiny-gpt2', { bos_token_id: 50256, eos_token_id: 3 }, true, 3],
  ['tiny-gpt-neox', { bos_token_id: 'absent', eos_token_id: null }, true, undefined],
  ['tiny-modernbert', {}, undefined, undefined],
  ['tiny-mpnet', {}, undefined, undefined],
])('%s with %j has causal %s and the start piece %s', async (name, edits, causal, startPiece) => {
  const { config } = await openEdited(name, edits);
  expect([config.causal, config.startPiece]).toEqual([causal, startPiece]);
});

test('longrope reads no text for which transformers would take its long factors', async () => {
  const rope_scaling = {
    type: 'longrope',
    short_factor: [1, 1, 1, 1],
    original_max_position_embeddings: 24,
  };
  expect((await openEdited('tiny-llama', { rope_scaling })).config.positions).toBe(24);
});

test.each([
  ['tiny-llama', { quantization_config: { quant_method: 'gptq' } }, 'has a quantization_config'],
  ['tiny-bert', { quantization: { bits: 4 } }, 'quantised weights are not read'],
  ['tiny-llama', { rope_scaling: { type: 'proportional' } }, 'its rope_type is "proportional"'],
  ['tiny-llama', { rope_scaling: { type: 'llama3', factor: 8 } }, 'gives no low_freq_factor'],
  ['tiny-llama', { rope_scaling: { type: 'longrope', short_factor: [1] } }, 'must have 4 numbers'],
  ['tiny-llama', { rope_scaling: { type: 'linear', factor: 0 } }, 'rope_scaling in its config'],
  ['tiny-llama', { partial_rotary_factor: 0.5 }, 'partial_rotary_factor'],
  ['tiny-qwen3', { rope_parameters: { partial_rotary_factor: 0.5 } }, 'partial_rotary_factor'],
  ['tiny-qwen3', { rope_parameters: { full_attention: {} } }, 'rope_parameters in its config'],
  ['tiny-llama', { num_key_value_heads: 3 }, 'no multiple of its num_key_value_heads'],
  ['tiny-llama', { head_dim: 5 }, 'turn 5 columns'],
  ['tiny-llama', { hidden_act: 'xielu' }, 'hidden_act in its config.json is "xielu"'],
  ['tiny-mistral', { is_causal: false }, 'is_causal in its config.json is false'],
  ['tiny-mistral', { per_layer_config: { 1: { sliding_window: 2 } } }, 'per_layer_config'],
  ['tiny-qwen2', { layer_types: ['full_attention', 'linear_attention'] }, 'layer_types'],
  ['tiny-qwen2', { layer_types: ['full_attention'] }, 'layer_types'],
  ['tiny-gpt2', { tie_last_hidden_states: false }, 'tie_last_hidden_states'],
  ['tiny-gpt2', { n_layer: 0 }, 'n_layer in its config.json is 0'],
  ['tiny-gpt-neox', { num_attention_heads: 3 }, 'no multiple of its num_attention_heads'],
  ['tiny-modernbert', { rope_parameters: { rope_theta: 5 } }, 'rope_parameters in its config'],
  ['tiny-mpnet', { relative_attention_num_buckets: 16 }, 'relative_attention_num_buckets'],
])('%s with %j is refused', (name, edits, message) =>
  expect(openEdited(name, edits)).rejects.toThrow(message),
);
