import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { fingerprintPaths } from '@mathlens/corpus/fingerprint';
import { checkpointFingerprint } from '@mathlens/encoder/model';
import { locatedModel, type ExternalInput } from '@mathlens/experiment/task';

/** A text that changes whenever the thing does. `argument` is as `inputsOf` encodes it. */
export async function fingerprint(argument: string): Promise<string> {
  const [base, outside] = JSON.parse(Buffer.from(argument, 'base64url').toString()) as [
    string,
    ExternalInput,
  ];
  try {
    if ('engine' in outside) return (await import('@mathlens/compute')).engineVersion(outside);
    if ('paths' in outside)
      return await fingerprintPaths(outside.paths.map((path) => resolve(base, path)));
    return await checkpointFingerprint(locatedModel(outside.model, base));
  } catch {
    // This matches no cache entry, so the task runs, meets the same fault and reports it.
    return randomUUID();
  }
}
