import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readExperiment } from '@mathlens/experiment';
import { createWorkspace } from '@mathlens/nx-plugin/new-workspace';
import { describe, expect, test } from 'vitest';
import { relinked } from '../packaging/imports.ts';
import { derivedFields, readPackages } from '../packaging/manifest.ts';
import { scratchFolder } from './scratch.ts';
import { mathlens } from './workspace.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const manifest = JSON.parse(read('package.json'));

describe('the package', () => {
  test('has the entries and dependencies of the packages, as "npm run manifest" writes them', () => {
    expect(manifest).toEqual({ ...manifest, ...derivedFields(readPackages('.')) });
  });

  test('refuses two versions of one library', () => {
    const needing = (zod) => ({ name: 'a', folder: 'a', exports: {}, dependencies: { zod } });
    expect(() => derivedFields([needing('3'), needing('4')])).toThrow('needs zod 4');
  });

  test('leaves no install script of a dependency to run in the checkout', () => {
    const scripted = Object.entries(JSON.parse(read('package-lock.json')).packages)
      .filter(([path, { hasInstallScript, os }]) => path && hasInstallScript && os?.length !== 1)
      .map(([path]) => [path.split('node_modules/').at(-1), false]);
    expect(manifest.allowScripts).toEqual(Object.fromEntries(scripted));
  });

  test('has its imports pointed at built files, and its other texts left alone', () => {
    const code = (a, b) =>
      `import { a } from '${a}';\nexport * as n from "${b}";\nconst b = \`\${await import('${a}')}\`;\ntype C = import('${b}').C;\nimport 'zod';\nf('@mathlens/latex', './b.ts');`;
    const targets = new Map([['@mathlens/latex', 'latex/index.js']]);
    expect(relinked(code('@mathlens/latex', './b.ts'), 'cli/a.js', targets)).toBe(
      code('../latex/index.js', './b.js'),
    );
    expect(() => relinked("import '@mathlens/x';", 'a.js', targets)).toThrow('no package exports');
  });

  test('holds back the download of onnxruntime-node, unless it is asked for', () => {
    const folder = scratchFolder();
    const runtime = join(folder, 'node_modules/onnxruntime-node');
    mkdirSync(join(runtime, 'script'), { recursive: true });
    cpSync('node_modules/onnxruntime-node/package.json', join(runtime, 'package.json'));
    writeFileSync(join(runtime, 'script/install.js'), 'process.exit(7);');
    cpSync('packaging/preinstall.js', join(folder, 'preinstall.mjs'));
    const [, script] = JSON.parse(read(runtime, 'package.json')).scripts.postinstall.split(' ');
    const node = (path, env = {}) => spawnSync(process.execPath, [path], { cwd: runtime, env });
    expect(node(script).status).toBe(7);
    expect(node(join(folder, 'preinstall.mjs')).status).toBe(0);
    expect(node(script).status).toBe(0);
    expect(node(script, { ONNXRUNTIME_NODE_INSTALL: 'cuda12' }).status).toBe(7);
  });
});

describe('init', () => {
  const url = 'git+https://example.com/mathlens.git#v1';

  test('writes a workspace with a valid experiment, and a copy of the tarball', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'm.tgz'), 'the package');
    const { status, stdout } = mathlens(folder, 'init', "Ada's study", '--from', 'm.tgz');
    expect([status, stdout]).toEqual([0, expect.stringContaining(`cd 'Ada'"'"'s study'`)]);
    const made = join(folder, "Ada's study");
    const { dependencies } = JSON.parse(read(made, 'package.json'));
    expect(read(made, dependencies.mathlens.replace('file:', ''))).toBe('the package');
    expect(dependencies.nx).toBe(manifest.devDependencies.nx);
    const [plugin] = JSON.parse(read(made, 'nx.json')).plugins;
    expect(Object.keys(manifest.exports)).toContain(plugin.replace('mathlens', '.'));
    const experiment = await readExperiment(join(made, 'pipelines/first/experiment.yaml'));
    expect(experiment.data.dataset).toBe('sample');
  });

  test('overwrites nothing, and says what is left to do', async () => {
    const folder = scratchFolder();
    for (const name of ['package.json', 'nx.json']) writeFileSync(join(folder, name), '{}');
    expect(await createWorkspace(folder, { from: url })).toEqual({
      written: ['.gitignore', 'pipelines/first/experiment.yaml'],
      kept: [{ path: 'nx.json', needs: expect.stringContaining('mathlens/nx-plugin/plugin') }],
      missing: [`mathlens@${url}`],
    });
    expect([read(folder, 'package.json'), read(folder, 'nx.json')]).toEqual(['{}', '{}']);
  });

  test('packs nothing for a project that has mathlens already', async () => {
    const folder = scratchFolder();
    writeFileSync(
      join(folder, 'package.json'),
      JSON.stringify({ dependencies: { mathlens: url } }),
    );
    expect(await createWorkspace(folder)).toMatchObject({ missing: [], written: { length: 3 } });
  });

  test.each([
    ['^0.1.0', 'npm registry'],
    ['mathlens@latest', 'npm registry'],
    ['absent.tgz', 'There is no file absent.tgz'],
  ])('refuses --from %s before it writes', async (from, message) => {
    const folder = scratchFolder();
    await expect(createWorkspace(join(folder, 'new'), { from })).rejects.toThrow(message);
    expect(readdirSync(folder)).toEqual([]);
  });
});
