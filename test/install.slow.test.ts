import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fixture } from './scratch.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'mathlens-install-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }), 120_000);

/** A user's shell: nothing of this checkout's npm, Nx or programs. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_|NX_|NODE_(PATH|OPTIONS|ENV)|ONNXRUNTIME|MATHLENS_)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  MATHLENS_CACHE: join(scratch, 'store'),
  HF_HUB_OFFLINE: '1',
  npm_config_prefer_offline: 'true',
};

function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  expect(status, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stripVTControlCharacters(stdout);
}
const mathlens = (cwd, ...args) => run(cwd, join(cwd, 'node_modules/.bin/mathlens'), ...args);
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

function tarball() {
  const name = run(root, 'npm', 'pack', '--pack-destination', scratch).trim().split('\n').at(-1);
  return [join(scratch, name)];
}

/** The working tree as a repository, with an edit that makes it another build of the same version. */
function gitUrl() {
  const folder = join(scratch, 'repository');
  const files = run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter((file) => file && existsSync(join(root, file))))
    cpSync(join(root, file), join(folder, file));
  appendFileSync(join(folder, 'packages/probe/src/train.ts'), 'export const newer = true;\n');
  run(folder, 'git', 'init');
  run(folder, 'git', 'add', '.');
  run(folder, 'git', '-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-m', 'a');
  const major = parseInt(run(folder, 'npm', '--version'));
  return [`git+${pathToFileURL(folder)}`, ...(major >= 12 ? ['--allow-git=root'] : [])];
}

const program = `
import { embed, openCheckpoint } from 'mathlens/encoder';
import { operatorTree } from 'mathlens/latex';
import { trainProbes } from 'mathlens/probe';
import { InputError } from 'mathlens/compute/errors';

const heads: readonly number[] = operatorTree('x+1').heads;
const checkpoint = await openCheckpoint({ folder: ${JSON.stringify(fixture('tiny-bert'))} });
const layers = await embed(checkpoint, [['x', '+', '1']]);
const fault = await openCheckpoint({ folder: 'absent' }).catch((error: unknown) => error);
console.log(JSON.stringify([heads, layers.length, fault instanceof InputError]));

// @ts-expect-error A formula is a text.
export const wrongFormula = () => operatorTree(7);
// @ts-expect-error A probe needs examples.
export const wrongProbe = () => trainProbes({ train: 'x' });
`;

const sources = { tarball, git: gitUrl };
const projectOf = (source) => join(scratch, source);

beforeAll(() => {
  for (const [source, packageOf] of Object.entries(sources)) {
    const project = projectOf(source);
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
    run(project, 'npm', 'install', ...packageOf());
  }
}, 1_800_000);

describe.each(Object.keys(sources))('installed from %s', { timeout: 300_000 }, (source) => {
  const project = projectOf(source);
  const installed = join(project, 'node_modules/mathlens');

  test('it brings no loader, no second runtime and no GPU library', () => {
    const libraries = Object.keys(readJson(project, 'package-lock.json').packages);
    const heavy = /\/(tsx|sharp|onnxruntime-(web|node)|tfjs-node-gpu|@xenova\/.*)$/;
    expect(libraries.filter((path) => heavy.test(path))).toEqual(['node_modules/onnxruntime-node']);
    const native = readdirSync(join(project, 'node_modules/onnxruntime-node/bin'), {
      recursive: true,
    });
    expect(native.filter((path) => path.includes('cuda'))).toEqual([]);
  });

  test('it holds every asset of the packages and the data sets', () => {
    const assets = run(root, 'git', 'ls-files', 'packages', 'datasets')
      .split('\n')
      .filter((path) => path && !/\.ts$|tsconfig|\/(test|bench)\//.test(path));
    expect(assets).toContain('datasets/sample/formulas.txt');
    expect(assets.filter((path) => !existsSync(join(installed, 'dist', path)))).toEqual([]);
  });

  test('probe writes results and a report', () => {
    const formulas = readFileSync(join(root, 'datasets/sample/formulas.txt'), 'utf8').split('\n');
    const short = formulas.filter((line) => line.length < 50).slice(0, 70);
    writeFileSync(join(project, 'formulas.txt'), short.join('\n'));
    const small = ['--layers', '1', '--seeds', '1', '--rank', '4', '--no-controls'];
    const files = ['--model', fixture('tiny-bert'), '--formulas', 'formulas.txt', '--out', 'out'];
    expect(mathlens(project, 'probe', ...files, ...small)).toMatch(/^1 +\* 0\.\d+/m);
    expect(readJson(project, 'out/results.json').format).toBe('mathlens-results');
    expect(readFileSync(join(project, 'out/report.html'), 'utf8')).toContain('<svg');
  });

  test('premises trains on the built-in library, and suggests', () => {
    mathlens(project, 'premises', 'train', '--library', 'sample-library', '--out', 'index');
    const options = ['--index', 'index', '--top', '3', '--format', 'json'];
    const conjecture = 'A group $G$ of prime order is cyclic.';
    const found = JSON.parse(mathlens(project, 'premises', 'suggest', ...options, conjecture));
    expect(found).toHaveLength(3);
    expect(found[0].text).toMatch(/group/);
  });

  test('a program that imports every entry passes tsc, and runs in plain Node', () => {
    const entries = Object.entries(readJson(installed, 'package.json').exports)
      .filter(([, file]) => file.includes('/src/'))
      .map(([entry], at) => `export * as entry${at} from 'mathlens${entry.slice(1)}';`);
    writeFileSync(join(project, 'program.ts'), program + entries.join('\n'));
    const tsc = join(root, 'node_modules/typescript/bin/tsc');
    const options = ['--strict', '--module', 'nodenext', '--target', 'es2023'];
    run(project, 'node', tsc, ...options, 'program.ts');
    expect(JSON.parse(run(project, 'node', 'program.js'))).toEqual([[2, 0, 2], 3, true]);
  });
});

test('a new workspace runs, is cached, and reruns after an upgrade', { timeout: 900_000 }, () => {
  const workspace = join(scratch, 'my study');
  /** The tasks that did not come from the cache. */
  function nx() {
    const log = run(workspace, 'npx', 'nx', 'run-many', '-t', 'report', '--output-style=static');
    const tasks = [...log.matchAll(/^> nx run first\/(\S+):run(.*)$/gm)];
    expect(tasks.map(([, name]) => name)).toContain('report');
    return tasks.flatMap(([, name, note]) => (note.includes('cache') ? [] : [name])).sort();
  }
  mathlens(projectOf('tarball'), 'init', workspace);
  run(workspace, 'git', 'init');
  run(workspace, 'npm', 'install');
  const experiment = join(workspace, 'pipelines/first/experiment.yaml');
  const original = readFileSync(experiment, 'utf8');
  const schema = /\$schema=(.*)/.exec(original)[1];
  expect(readJson(experiment, '..', schema).properties).toHaveProperty('models');

  const all = nx();
  expect(all).toEqual(expect.arrayContaining(['sample', 'parse', 'aggregate', 'report']));
  expect(nx()).toEqual([]);
  expect(run(workspace, 'npm', 'start')).toContain('report.html');

  const newer = join(scratch, 'newer');
  mathlens(projectOf('git'), 'init', newer);
  run(workspace, 'npm', 'install', join(newer, 'vendor', readdirSync(join(newer, 'vendor'))[0]));
  expect(nx()).toEqual(all);

  // Files of the user's are followed by content, through a script of the package.
  const formulas = join(workspace, 'formulas.txt');
  cpSync(join(root, 'datasets/sample/formulas.txt'), formulas);
  writeFileSync(experiment, original.replace('dataset: sample', 'formulas: [../../formulas.txt]'));
  const sample = () => run(workspace, 'npx', 'nx', 'run', 'first:sample', '--output-style=static');
  const cached = /^> nx run first\/sample:run.*cache/m;
  expect(sample()).not.toMatch(cached);
  expect(sample()).toMatch(cached);
  appendFileSync(formulas, 'q+r=s+1\n');
  expect(sample()).not.toMatch(cached);
});
