import { resolve } from 'node:path';
import { locatedModel, type ExternalInput } from '@mathlens/experiment/task';

/** `argument` is one of `fingerprintArguments`, and `base` the experiment's folder. */
export function decodeArgument(
  argument: string,
  workspaceRoot: string,
): { base: string; input: ExternalInput } {
  const [experiment, input] = JSON.parse(Buffer.from(argument, 'base64url').toString());
  return { base: resolve(workspaceRoot, experiment), input };
}

/** A text that changes whenever an external input does. */
export async function fingerprint(argument: string, workspaceRoot: string = '.'): Promise<string> {
  const { base, input } = decodeArgument(argument, workspaceRoot);
  if ('engine' in input) return (await import('@mathlens/compute')).engineVersion(input);
  if ('model' in input) {
    const { checkpointFingerprint } = await import('@mathlens/encoder/model');
    return checkpointFingerprint(locatedModel(input.model, base));
  }
  const { fingerprintPaths } = await import('@mathlens/corpus/fingerprint');
  const paths = input.paths.map((path) => resolve(base, path));
  return fingerprintPaths(paths, { except: [resolve(base, 'out')] });
}
