import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeTensors } from '@mathlens/core/safetensors';
import { expect } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { embed, openCheckpoint } from '../src/index.ts';

export const embedWith = async (folder, formulas = [['x']], settings = {}) =>
  embed(await openCheckpoint({ folder, ...settings }), formulas, { onWarning() {} });

export function copyOf(name) {
  const folder = join(scratchFolder(), name);
  cpSync(fixture(name), folder, { recursive: true });
  return folder;
}

export function editJson(path, edit) {
  const content = JSON.parse(readFileSync(path, 'utf8'));
  edit(content);
  writeFileSync(path, JSON.stringify(content));
}

/** Writes the folder's model.safetensors, from two maps by name. */
export function saveWeights(folder, weights, shapes) {
  const layouts = [...weights.keys()].map((name) => [
    name,
    { dtype: 'F32', shape: shapes.get(name) },
  ]);
  const header = { tensors: Object.fromEntries(layouts), metadata: {} };
  return writeTensors(join(folder, 'model.safetensors'), header, async (put) => {
    for (const [name, values] of weights) await put(name, 0, values);
  });
}

export const closeTo = (values, digits = 4) =>
  [...values].map((value) => expect.closeTo(value, digits));
