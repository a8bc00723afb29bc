import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { scratchFolder } from './scratch.ts';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs Node in a folder, with a store and a hub cache of that folder's own. */
function node(folder, args) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NX_|HF_HUB_CACHE)/.test(name),
  );
  const own = { MATHLENS_CACHE: join(folder, '.store'), HF_HOME: join(folder, '.hub') };
  const env = { ...Object.fromEntries(inherited), ...own };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
  return { status, stdout, stderr, log: stripVTControlCharacters(stdout + stderr) };
}

export const mathlens = (folder, ...args) =>
  node(folder, [join(root, 'packages/cli/bin/mathlens.js'), ...args]);

/** A copy of the workspace without its experiments, whose source a test may edit. */
export function copyWorkspace() {
  const folder = scratchFolder();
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

  /** `ran` names the tasks that did not come from the cache. */
  function nx(project) {
    const args = ['run-many', '-t', 'report', '-p', project, '--output-style=static'];
    const result = node(folder, [join(root, 'node_modules/.bin/nx'), ...args]);
    const tasks = [...result.log.matchAll(/^> nx run [\w-]+:(\S+)(.*)$/gm)];
    return {
      ...result,
      ran: tasks
        .filter(([, , note]) => !note.includes('cache'))
        .map(([, name]) => name)
        .sort(),
    };
  }
  const start = (...args) =>
    node(folder, [join(folder, 'packages/cli/bin/mathlens.js'), 'start', ...args]);
  return { folder, write, nx, start };
}
