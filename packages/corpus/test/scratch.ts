import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder with these files, which lasts as long as the test. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'mathlens-corpus-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const fileWith = (name, content) => join(folderWith({ [name]: content }), name);

export async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}
