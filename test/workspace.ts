import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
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
    ([name]) => !/^(NX_|HF_HUB_CACHE|HF_TOKEN)/.test(name),
  );
  const own = { MATHLENS_CACHE: join(folder, '.store'), HF_HOME: join(folder, '.hub') };
  return { ...Object.fromEntries(inherited), ...own, ...extra };
}

function node(folder, args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: folder,
    env: environment(folder),
    encoding: 'utf8',
  });
  return { status, stdout, stderr, log: stripVTControlCharacters(stdout + stderr) };
}

const nxArguments = (project) => [
  join(root, 'node_modules/.bin/nx'),
  'run-many',
  '-t',
  'report',
  '-p',
  project,
  '--output-style=static',
];

/** The tasks that did not come from a cache. */
const tasksRun = (log) =>
  [...log.matchAll(/^> nx run [\w-]+:(\S+)(.*)$/gm)]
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

/** A copy of the workspace without its experiments, whose source a test may edit. */
export function copyWorkspace(atEnd) {
  const folder = scratchFolder(atEnd);
  for (const path of [
    'packages',
    'datasets',
    'nx.json',
    'package.json',
    'package-lock.json',
    '.gitignore',
  ]) {
    cpSync(join(root, path), join(folder, path), { recursive: true, verbatimSymlinks: true });
  }
  mkdirSync(join(folder, 'node_modules/@mathlens'), { recursive: true });
  for (const name of readdirSync(join(root, 'node_modules')).filter(
    (name) => name !== '@mathlens',
  )) {
    symlinkSync(join(root, 'node_modules', name), join(folder, 'node_modules', name));
  }
  for (const name of readdirSync(join(folder, 'packages'))) {
    symlinkSync(join(folder, 'packages', name), join(folder, 'node_modules/@mathlens', name));
  }
  function write(path, content) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  write('.nxignore', '.store\n.hub\n');

  function nx(project) {
    const result = node(folder, nxArguments(project));
    return { ...result, ran: tasksRun(result.log) };
  }
  /** Runs Nx in a process group of its own, and leaves this process free to serve it. */
  async function launch(project, env) {
    const child = spawn(process.execPath, nxArguments(project), {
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
  const comment = (path) => appendFileSync(join(folder, 'packages', path), '// An edit.\n');
  const start = (...args) =>
    node(folder, [join(folder, 'packages/cli/bin/mathlens.js'), 'start', ...args]);
  return { folder, read, write, comment, nx, launch, start };
}
