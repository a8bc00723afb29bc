import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { probedModels } from '../src/options/probed-models.ts';
import { createProgram } from '../src/program.ts';

function warnings() {
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.flat();
}

/** Reads a command's flags, and does not run it. */
function flagsOf(line) {
  const words = line.split(' ');
  let command = createProgram();
  while (!words[0].startsWith('-')) {
    const name = words.shift();
    command = command.commands.find((one) => one.name() === name);
  }
  command.parseOptions(words);
  return command.opts();
}

test.each(['embed', 'tree', 'serve', 'cache prune'])('%s refuses a second model', (command) => {
  expect(() => flagsOf(`${command} --model a --model b`)).toThrow('got --model a and --model b');
  expect(flagsOf(`${command} --model a --model a`).model).toBe('a');
});

test.each([
  ['probe --layers 1,2 --layers 3', '--layers 1,2 is ignored, because --layers 3'],
  ['embed --lowercase --no-lowercase', '--lowercase is ignored, because --no-lowercase'],
  ['start --without a --without b', '--without a is ignored'],
  ['parse --format json --format svg', '--format json is ignored'],
])('%s warns', (line, warning) => {
  const said = warnings();
  flagsOf(line);
  expect(said()).toEqual([expect.stringContaining(warning)]);
});

test('a flag that loses nothing is not warned of', () => {
  const said = warnings();
  const line = 'probe --model a --model b --formulas c --formulas d --rank 4 --rank 04';
  expect(flagsOf(line)).toMatchObject({ model: ['a', 'b'], formulas: ['c', 'd'], rank: 4 });
  flagsOf('compare --tolerance 0.5');
  expect(said()).toEqual([]);
});

test("probe's flags give several models, or the steps of one", async () => {
  const modelsOf = (flags) => probedModels(flagsOf(`probe ${flags}`));
  expect(await modelsOf('--model lab/a --revision step1 --revision step2')).toEqual([
    { id: 'lab/a', revisions: ['step1', 'step2'] },
  ]);
  expect(await modelsOf('--model ./a/final --model ./b/final --model lab/c')).toMatchObject([
    { name: './a/final' },
    { name: './b/final' },
    { id: 'lab/c' },
  ]);
  await expect(modelsOf('--model a --model b --revision c')).rejects.toThrow('with one --model');
  await expect(modelsOf('--model lab/a --steps all')).rejects.toThrow('no --model is a folder');

  const [folder, said] = [scratchFolder(), warnings()];
  cpSync(fixture('tiny-bert'), folder, { recursive: true });
  mkdirSync(join(folder, 'checkpoint-5'));
  expect(await probedModels({ model: ['lab/a', folder], steps: [5] })).toEqual([
    { id: 'lab/a' },
    { folder, steps: [5] },
  ]);
  expect(await probedModels({ model: [folder] })).toEqual([{ folder }]);
  expect(said()).toEqual([expect.stringContaining('add --steps all')]);
});
