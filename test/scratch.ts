import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** An empty folder that lasts as long as the running test, or with `afterAll` as long as its file. */
export function scratchFolder(atEnd = onTestFinished, parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, 'mathlens-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
