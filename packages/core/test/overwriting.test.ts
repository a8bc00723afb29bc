import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, folderWith, scratchFolder } from '../../../test/scratch.ts';
import { checkOverwrite, replaceFiles } from '../src/overwriting.ts';

test.each([
  ['results.json', '{"format": "mine"}'],
  ['report.html', '<!doctype html><meta http-equiv="Content-Security-Policy" content="x">'],
  ['layers.csv', 'model,layer,a,b,c\n'],
  ['layer-3.json', '[]'],
])("a user's %s is replaced only by force", (name, content) => {
  const folder = folderWith({ [name]: content, 'other.txt': 'x' });
  const paths = [join(folder, name.replace('3', '*')), join(folder, 'new.json')];
  expect(() => checkOverwrite(paths)).toThrow(`${join(folder, name)} would be replaced`);
  expect(() => checkOverwrite(paths, { force: true })).not.toThrow();
});

test("all that the release wrote may be replaced, and no table of the user's beside it", () => {
  const folder = scratchFolder();
  cpSync(fixture('releases/5d8d6a4/run'), folder, { recursive: true });
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  expect(() => checkOverwrite(paths)).not.toThrow();
  writeFileSync(join(folder, 'runs.csv'), 'day,km\n1,5\n');
  expect(() => checkOverwrite(paths)).toThrow('runs.csv would be replaced');
});

test('listed files of any kind are replaced or deleted, unless they were edited', async () => {
  const folder = folderWith({ 'mine.txt': 'mine' });
  const write = (files, options) =>
    replaceFiles(
      new Map(Object.entries(files).map(([name, content]) => [join(folder, name), content])),
      options,
    );
  await write({ 'a.pdf': Uint8Array.of(1, 255), 'b.csv': '1', 'c.csv': '2', 'd.csv': '3' });
  writeFileSync(join(folder, 'c.csv'), 'edited');
  expect(() => checkOverwrite([folder])).toThrow('c.csv would be replaced');
  await write({ 'a.pdf': Uint8Array.of(2), 'd.csv': '4' });
  const names = ['a.pdf', 'c.csv', 'd.csv', 'mathlens-contents.json', 'mine.txt'];
  expect(readdirSync(folder).sort()).toEqual(names);
  await expect(write({ 'd.csv': '5', 'mine.txt': 'ours' })).rejects.toThrow('mine.txt would be');
  expect(readFileSync(join(folder, 'd.csv'), 'utf8')).toBe('4');
  await write({ 'mine.txt': 'ours' }, { force: true });
  expect(readFileSync(join(folder, 'mine.txt'), 'utf8')).toBe('ours');
});

test('a list without checksums vouches by name', () => {
  const list = '{"format": "mathlens-contents", "version": 1, "files": ["a.svg"]}';
  const folder = folderWith({ 'mathlens-contents.json': list, 'a.svg': '<svg/>', 'b.svg': '<g/>' });
  expect(() => checkOverwrite([folder, join(folder, 'a.svg')])).not.toThrow();
  expect(() => checkOverwrite([join(folder, 'b.svg')])).toThrow('b.svg');
});
