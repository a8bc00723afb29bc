import { readFile } from 'node:fs/promises';
import { errorCode, errorMessage, InputError } from './errors.ts';
import { writeAtomically } from './files.ts';

/** Every file that mathlens stores begins with its format's name and version. */
export interface StoredFormat {
  format: string;
  version: number;
}

export async function readJson(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') throw new InputError(`${path} does not exist.`);
    if (!(error instanceof SyntaxError)) throw error;
    throw new InputError(`${path} is not valid JSON: ${errorMessage(error)}.`);
  }
}

/** Refuses a file of another kind, or one from a later release. A caller that migrates gives `oldest`. */
export function checkFormat(
  path: string,
  found: unknown,
  expected: StoredFormat,
  { oldest = expected.version }: { oldest?: number } = {},
): void {
  const { format, version } = (found ?? {}) as Partial<Record<keyof StoredFormat, unknown>>;
  if (format !== expected.format)
    throw new InputError(`${path} is not in the format ${expected.format}.`);
  const number = Number(version);
  if (Number.isInteger(number) && number >= oldest && number <= expected.version) return;
  const readable =
    oldest < expected.version ? `versions ${oldest} to ${expected.version}` : `version ${oldest}`;
  throw new InputError(
    `${path} has version ${String(version)} of ${expected.format}, and this release reads ${readable}. Upgrade mathlens.`,
  );
}

export function writeStored(
  path: string,
  format: StoredFormat,
  content: object,
  { indent = 1 }: { indent?: number } = {},
): Promise<void> {
  return writeAtomically(path, `${JSON.stringify({ ...format, ...content }, null, indent)}\n`);
}

export async function readStored<T>(path: string, format: StoredFormat): Promise<T> {
  const content = await readJson(path);
  checkFormat(path, content, format);
  const entries = Object.entries(content as object);
  return Object.fromEntries(entries.filter(([key]) => !Object.hasOwn(format, key))) as T;
}
