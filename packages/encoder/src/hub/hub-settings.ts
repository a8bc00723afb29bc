// The environment variables of Python's `huggingface_hub`, each with its precedence there.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { userCacheFolder } from '@mathlens/core/files';

const firstSet = (...names: string[]): string | undefined =>
  names.find((name) => process.env[name]);

const isTrue = (name: string): boolean => /^(1|true|yes|on)$/i.test(process.env[name] ?? '');

/** A path may begin with `~`, and hold `$NAME` or `${NAME}`. */
function pathVariable(...names: string[]): string | undefined {
  const name = firstSet(...names);
  if (!name) return undefined;
  return process.env[name]!.replace(/^~(?=$|[\\/])/, () => homedir()).replace(
    /\$(?:(\w+)|\{(\w+)\})/g,
    (text, bare?: string, braced?: string) => process.env[bare ?? braced!] ?? text,
  );
}

const hubHome = (): string => pathVariable('HF_HOME') ?? join(userCacheFolder(), 'huggingface');

export const hubCache = (): string =>
  pathVariable('HF_HUB_CACHE', 'HUGGINGFACE_HUB_CACHE') ?? join(hubHome(), 'hub');

export const endpoint = (): string =>
  (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

/** The variable that forbids requests, if one does. */
export function offlineVariable(): string | undefined {
  const name = firstSet('HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE');
  return name && isTrue(name) ? name : undefined;
}

/** The user's token, which may be empty, and the variable or file that it comes from. */
export async function findToken(): Promise<{ token: string; place: string }> {
  const name = firstSet('HF_TOKEN', 'HUGGING_FACE_HUB_TOKEN');
  const given = name && process.env[name]!.trim();
  const place = given ? name : (pathVariable('HF_TOKEN_PATH') ?? join(hubHome(), 'token'));
  if (isTrue('HF_HUB_DISABLE_IMPLICIT_TOKEN')) return { token: '', place };
  const token = given || (await readFile(place, 'utf8').catch(() => '')).trim();
  // A request would refuse such a header with a message that shows the token.
  if (/[^!-~]/.test(token)) throw new InputError(`${place} should hold a token and nothing else.`);
  return { token, place };
}
