// On Linux, onnxruntime-node's postinstall downloads CUDA libraries, and fails the install where
// it cannot. Only the environment turns that off, which no package can set for another. But the
// postinstall is `node ./script/install`, so a file of just that name runs before its install.js.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const gate = `// Added by mathlens: download CUDA libraries only on request, or by "mathlens setup".
if (Object.keys(process.env).some((name) => /onnxruntime_node_install/i.test(name)))
  require('./install.js');
`;

try {
  const manifest = createRequire(import.meta.url).resolve('onnxruntime-node/package.json');
  writeFileSync(join(dirname(manifest), 'script', 'install'), gate, { flag: 'wx' });
} catch (error) {
  // Without the file, the package only downloads as it always does.
  if (!error.code) throw error;
}
