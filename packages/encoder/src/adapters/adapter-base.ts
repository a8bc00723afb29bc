// Tells an adapter from a whole model, and finds the model that it was trained on.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import type { EncoderConfig } from '../architectures/config.ts';
import { readConfig } from '../architectures/lookup.ts';
import { cachedFile, HubUnreachable } from '../hub/hub.ts';
import { openFiles, type Location, type ModelFiles } from '../hub/model-files.ts';
import { weightFileNames } from '../weights/weight-files.ts';
import { readAdapterConfig, type AdapterConfig } from './adapter-config.ts';

export interface AdapterBase {
  location: Location;
  files: ModelFiles;
  config: EncoderConfig;
  adapterConfig: AdapterConfig;
}

const configFile = 'adapter_config.json';
const mend = 'Name its base in the base setting (--base).';

/** Whether a commit on the hub is known to hold an adapter. The hub is not asked. */
export const isCachedAdapter = (id: string, commit: string): boolean =>
  cachedFile({ id, commit, file: configFile }) !== undefined;

/** Weights beside an adapter's files are the result of a merge, so they need no other. */
async function isWholeModel(files: ModelFiles): Promise<boolean> {
  if (!(await files.find('config.json'))) return false;
  return !files.atHand(configFile) || (await weightFileNames(files)).length > 0;
}

/** As in `peft`, a path starts from the working directory. One from the hub is not followed. */
function namedBase({ base }: AdapterConfig, adapter: Location): Location | undefined {
  if (!base) return undefined;
  const { name, revision } = base;
  const isPath = /^[.~/]|\\/.test(name) || existsSync(resolve(name, 'config.json'));
  return isPath && 'folder' in adapter ? { folder: resolve(name) } : { id: name, revision };
}

/** Nothing, if the files are not an adapter's. */
export async function openAdapterBase(
  files: ModelFiles,
  source: Location & { base?: Location },
  progress?: Progress,
): Promise<AdapterBase | undefined> {
  if (!source.base && (await isWholeModel(files))) return undefined;
  const path = await files.find(configFile);
  if (!path && source.base)
    throw files.lacks(`${configFile}, so it is no adapter and takes no base (--base).`);
  if (!path) return undefined;
  const adapterConfig = await readAdapterConfig(path, files.name);
  const location = source.base ?? namedBase(adapterConfig, source);
  if (!location) throw new InputError(`${files.name} is an adapter that names no base. ${mend}`);
  try {
    const base = await openFiles(location, progress);
    const config = await base.find('config.json');
    if (!config) throw base.lacks('config.json.');
    return { location, files: base, config: await readConfig(config, base.name), adapterConfig };
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof HubUnreachable) throw error;
    throw new InputError(
      `${files.name} is an adapter whose base cannot be opened: ${error.message} ${mend}`,
    );
  }
}
