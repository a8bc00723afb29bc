import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** An empty folder that lasts as long as the running test, or with `afterAll` as long as its file. */
export function scratchFolder(atEnd = onTestFinished, parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, 'mathlens-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A folder with these files, which lasts as long as the test. */
export function folderWith(files = {}) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
