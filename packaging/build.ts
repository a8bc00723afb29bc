// Writes dist/, which has the checkout's layout, so that code finds the files beside it.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '@mathlens/core/files';
import ts from 'typescript';
import { relinked } from './imports.ts';
import { derivedFields, entryFiles, readPackages, tokenizerLibrary } from './manifest.ts';
import { bundleTokenizers } from './tokenizers.ts';

/** Contents, by their paths from `dist`. */
type Files = Map<string, string | Buffer>;

const root = fileURLToPath(new URL('..', import.meta.url));
const fromRoot = (path: string): string => relative(root, path).replaceAll('\\', '/');
const unshipped = /^packages\/[^/]+\/(test|bench|node_modules|tsconfig\.json)$|\/\.[^/]*$/;

function filesUnder(path: string): string[] {
  if (unshipped.test(path)) return [];
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path)).flatMap((name) => filesUnder(`${path}/${name}`));
}

function compile(sources: string[]): Files {
  const { config } = ts.readConfigFile(join(root, 'tsconfig.options.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  // Checking is the job of `npm run typecheck`, and would slow down every install from git.
  const emitting = { noEmit: false, noCheck: true, declaration: true };
  const paths = sources.map((path) => join(root, path));
  const files: Files = new Map();
  const { diagnostics } = ts
    .createProgram(paths, { ...options, ...emitting, configFilePath: join(root, 'tsconfig.json') })
    .emit(undefined, (path, text) => files.set(fromRoot(path), text));
  if (diagnostics.length > 0)
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  return files;
}

const packages = readPackages(root);
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
if (!isDeepStrictEqual(manifest, { ...manifest, ...derivedFields(packages) }))
  throw new Error('package.json is behind the packages. Run "npm run manifest".');

const paths = ['packages', 'datasets'].flatMap(filesUnder);
const files = compile(paths.filter((path) => /^packages\/.*\.ts$/.test(path)));
for (const path of paths.filter((path) => !path.endsWith('.ts')))
  files.set(path, readFileSync(join(root, path)));

const tokenizers = 'vendor/tokenizers.js';
const targets = entryFiles(packages).set(tokenizerLibrary, tokenizers);
for (const [path, content] of files) {
  if (/\.(js|ts)$/.test(path)) files.set(path, relinked(content.toString(), path, targets));
}
const { code, licence } = await bundleTokenizers();
files.set(tokenizers, code).set('vendor/LICENSE', licence);

// Nx's cache follows this digest, since two builds of one version may differ.
const digests = [...files.keys()].sort().map((path) => [path, sha256(files.get(path)!)]);
const digest = sha256(JSON.stringify([manifest.version, digests]));
files.set('build.json', `${JSON.stringify({ format: 'mathlens-build', version: 1, digest })}\n`);

const dist = join(root, 'dist');
rmSync(dist, { recursive: true, force: true });
for (const [path, content] of files) {
  mkdirSync(dirname(join(dist, path)), { recursive: true });
  writeFileSync(join(dist, path), content);
}
