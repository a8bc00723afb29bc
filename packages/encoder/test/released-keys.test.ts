// Users' stores lie under the keys in released-keys.json, which the release 5d8d6a4 gave these cases.
import { readFileSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';
import * as encoder from '../src/index.ts';
import { readersKey, readersVersion } from '../src/weights/readers-version.ts';
import { keysOf, sources, weightsDigestOf } from './released-cases.ts';

const recorded = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url), 'utf8'));

beforeEach(() => void vi.stubEnv('MATHLENS_CACHE', scratchFolder()));

// Only a new release of ONNX Runtime, or a raised readersVersion, is a reason to change them.
test.each(Object.entries(recorded('released-keys.json')))(
  '%s has the keys that the release gave it',
  async (name, keys) => expect(await keysOf(encoder, sources[name])).toEqual(keys),
);

test('weights are decoded and drawn as they were when readersVersion was set', async () => {
  const digests = {};
  for (const [name, source] of Object.entries(sources))
    digests[name] = await weightsDigestOf(encoder, source);
  expect(
    { readersVersion, digests },
    'If a model has other numbers than before, stored embeddings are stale: raise readersVersion in src/weights/readers-version.ts. Then record the version and the digests in decoded-weights.json',
  ).toEqual(recorded('decoded-weights.json'));
});

test('each version of the readers marks the keys in its own way', () => {
  expect([1, 2, 3].map((version) => readersKey(version))).toEqual([[], [2], [3]]);
});
