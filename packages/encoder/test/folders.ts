import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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

export const closeTo = (values, digits = 4) =>
  [...values].map((value) => expect.closeTo(value, digits));
