import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const stamp = new URL('../../../build.json', import.meta.url);

/** The digest of the built package that is running. A checkout, which runs its source, has none. */
export const buildDigest: string | undefined = existsSync(stamp)
  ? JSON.parse(readFileSync(stamp, 'utf8')).digest
  : undefined;

/** The folder of the checkout or the installed package that is running. */
export const mathlensFolder: string = fileURLToPath(new URL(buildDigest ? '..' : '.', stamp));
