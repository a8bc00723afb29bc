// Vouches for a downloaded zip of which no checksum is published.
import { readFile, stat } from 'node:fs/promises';
import { InputError, isUsersFault } from '@mathlens/core/errors';
import { sha256OfFile, writeAtomically } from '@mathlens/core/files';
import { zipMembers } from '../documents/archives.ts';

export interface ZipNeeds {
  leastBytes: number;
  /** How the name of some file in it must end. */
  holds: string;
}

/** Reading a member to its end checks its CRC. */
async function contentFault(path: string, { holds }: ZipNeeds): Promise<string | undefined> {
  let isHeld = false;
  try {
    for await (const member of zipMembers(path, 'it')) {
      isHeld ||= member.path.endsWith(holds);
      for await (const chunk of member.bytes) void chunk;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message.replace(/\. [^.]*\.$/, '');
  }
  return isHeld ? undefined : `it holds no ${holds} file`;
}

/**
 * Says what is wrong with the zip at `path`, if anything. The SHA-256 of a sound one is kept in the
 * file `record`, so that it is unpacked for this only once.
 */
export async function zipFault(
  path: string,
  needs: ZipNeeds,
  record: string,
): Promise<string | undefined> {
  const { size } = await stat(path);
  if (size < needs.leastBytes)
    return `it has ${size} bytes where at least ${needs.leastBytes} were expected`;
  const digest = await sha256OfFile(path);
  if (digest === (await readFile(record, 'utf8').catch(() => ''))) return undefined;
  const fault = await contentFault(path, needs);
  if (fault) return fault;
  await writeAtomically(record, digest).catch((error: unknown) => {
    // A cache that may not be written still serves.
    if (!isUsersFault(error)) throw error;
  });
  return undefined;
}
