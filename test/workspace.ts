import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { scratchFolder } from './scratch.ts';

const root = fileURLToPath(new URL('..', import.meta.url));

/** A store and a hub cache of the folder's own. */
function environment(folder, extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NX_|HF_HUB_CACHE|HF_TOKEN|HUGGING_?FACE_|TRANSFORMERS_)/.test(name),
  );
  const own = { MATHLENS_CACHE: join(folder, '.store'), HF_HOME: join(folder, '.hub') };
  return { ...Object.fromEntries(inherited), ...own, ...extra };
}

function node(folder, args, env) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: folder,
    env: environment(folder, env),
    encoding: 'utf8',
  });
  return { status, stdout, stderr, log: stripVTControlCharacters(stdout + stderr) };
}

const nxArguments = (project, target = 'report') => [
  join(root, 'node_modules/.bin/nx'),
  ...['run-many', '-t', target, '-p', project, '--output-style=static'],
];

/** The tasks that did not come from a cache. */
export const tasksRun = (log) =>
  [...log.matchAll(/^> nx run [^/\n]+\/(\S+):run(.*)$/gm)]
    .filter(([, , note]) => !note.includes('cache'))
    .map(([, name]) => name)
    .sort();

/** For tests that start Nx many times. It is how `mathlens start` runs Nx too. */
export const quickStart = { NX_ISOLATE_PLUGINS: 'false' };

export const mathlens = (folder, ...args) =>
  node(folder, [join(root, 'packages/cli/bin/mathlens.js'), ...args]);

export const sampleFormulas = readFileSync(join(root, 'datasets/sample/formulas.txt'), 'utf8')
  .split('\n')
  .filter((line) => line.length < 50);

function linkLibraries(folder) {
  mkdirSync(join(folder, 'node_modules/@mathlens'), { recursive: true });
  for (const name of readdirSync(join(root, 'node_modules')))
    if (name !== '@mathlens')
      symlinkSync(join(root, 'node_modules', name), join(folder, 'node_modules', name));
  for (const name of readdirSync(join(folder, 'packages')))
    symlinkSync(join(folder, 'packages', name), join(folder, 'node_modules/@mathlens', name));
}

/** Its name is no plain word, as those of users' folders are not. What lies beside it is outside. */
const newFolder = (atEnd) => join(scratchFolder(atEnd), 'my study (2)');

/** A copy of the workspace without its experiments, whose source a test may edit. */
export function copyWorkspace(atEnd) {
  const folder = newFolder(atEnd);
  const settings = [
    'nx.json',
    'package.json',
    'package-lock.json',
    'tsconfig.options.json',
    '.gitignore',
  ];
  const filter = (path) => !/packages\/[^/]+\/(test|bench)$/.test(path);
  for (const path of ['packages', 'datasets', ...settings])
    cpSync(join(root, path), join(folder, path), {
      recursive: true,
      verbatimSymlinks: true,
      filter,
    });
  writeFileSync(join(folder, '.nxignore'), '.store\n.hub\n');
  linkLibraries(folder);
  function write(path, content) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }

  function nx(project) {
    const result = node(folder, nxArguments(project), quickStart);
    return { ...result, ran: tasksRun(result.log) };
  }
  /** Runs Nx in a process group of its own, and leaves this process free to serve it. */
  async function launch(project, env, target) {
    const child = spawn(process.execPath, nxArguments(project, target), {
      cwd: folder,
      env: environment(folder, env),
      detached: true,
    });
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (output += text));
    const [status, signal] = await once(child, 'close');
    const log = stripVTControlCharacters(output);
    return { status, signal, log, ran: tasksRun(log) };
  }
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  /** Adds a statement to a source file, which changes its code but no result. */
  const edit = (path) =>
    appendFileSync(join(folder, 'packages', path), 'globalThis.edited = true;\n');
  const command = join(folder, 'packages/cli/bin/mathlens.js');
  const start = (...args) => node(folder, [command, 'start', ...args]);
  /** Returns a function that puts all back as it stands, with Nx's cache and the store. */
  function snapshot(atEnd) {
    const [whole, saved] = [dirname(folder), scratchFolder(atEnd)];
    const libraries = join(folder, 'node_modules');
    cpSync(whole, saved, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => path !== libraries,
    });
    return () => {
      rmSync(whole, { recursive: true });
      cpSync(saved, whole, { recursive: true, verbatimSymlinks: true });
      linkLibraries(folder);
    };
  }
  return {
    folder,
    command,
    env: (extra) => environment(folder, extra),
    read,
    write,
    edit,
    nx,
    launch,
    start,
    snapshot,
  };
}
