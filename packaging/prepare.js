// npm runs this before it packs mathlens, also from a git URL, and after every `npm ci`.
import { existsSync, realpathSync } from 'node:fs';
import { cwd, env } from 'node:process';

const packing = ['pack', 'publish'].includes(env.npm_command);
const developing = !packing && realpathSync(env.npm_config_local_prefix ?? '.') === cwd();
// An installed copy, which `mathlens init` packs, is built already and has no source.
if (!developing && existsSync('packaging/build.ts')) {
  (await import('tsx/esm/api')).register({ tsconfig: false });
  await import('./build.ts');
}
