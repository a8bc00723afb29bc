import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { tokenizerLibrary } from './manifest.ts';

/** These serve only tensors, downloads and chat templates, and bring in a second ONNX Runtime. */
const withoutUnusedModules: Plugin = {
  name: 'without-unused-modules',
  setup(bundler) {
    const filter = /\/utils\/(hub|tensor)\.js$|^@huggingface\/jinja$/;
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'unused' }));
    bundler.onLoad({ filter, namespace: 'unused' }, () => ({
      contents: 'export let getModelJSON, Tensor, Template;',
    }));
  },
};

/**
 * The tokenizer classes of the library as one module, and their licence. The library itself
 * loads only under the root's `overrides`, which do not reach those who install mathlens.
 */
export async function bundleTokenizers(): Promise<{ code: string; licence: string }> {
  const manifest = createRequire(import.meta.url).resolve(`${tokenizerLibrary}/package.json`);
  const folder = dirname(manifest);
  const { version } = JSON.parse(readFileSync(manifest, 'utf8'));
  const { outputFiles } = await build({
    stdin: {
      contents: "export { PreTrainedTokenizer } from './src/tokenizers.js';",
      resolveDir: folder,
    },
    absWorkingDir: folder,
    banner: {
      js: `// From ${tokenizerLibrary} ${version} (see LICENSE), less its tensors, downloads and chat templates.`,
    },
    plugins: [withoutUnusedModules],
    bundle: true,
    format: 'esm',
    write: false,
  });
  return { code: outputFiles[0]!.text, licence: readFileSync(join(folder, 'LICENSE'), 'utf8') };
}
