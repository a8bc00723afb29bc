// Loads ONNX Runtime, whose native library does not run everywhere.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { errorMessage, InputError } from '@mathlens/core/errors';
import type ort from 'onnxruntime-node';

export type Runtime = typeof ort;

const require = createRequire(import.meta.url);

export const runtimeVersion: string = `onnxruntime ${require('onnxruntime-node/package.json').version}`;

export const onnxRuntimeFolder = (): string =>
  dirname(require.resolve('onnxruntime-node/package.json'));

/** What ONNX Runtime needs of a kind of machine. */
export function platformNeeds(platform: string, arch: string): string {
  if (platform === 'darwin' && arch === 'x64') {
    return 'It has no build for Intel Macs. On Apple silicon, install the arm64 build of Node.';
  }
  if (['x64', 'arm64'].includes(arch)) {
    if (platform === 'darwin') return 'It needs macOS 14 or newer.';
    if (platform === 'linux') return "It needs glibc 2.28 or newer, and Alpine's musl will not do.";
    if (platform === 'win32') return "It needs Microsoft's Visual C++ runtime.";
  }
  return `It has no build for ${platform} on ${arch}.`;
}

export async function loadRuntime(): Promise<Runtime> {
  // ONNX Runtime reports its use to its makers unless this is set before its first session.
  process.env.ORT_DISABLE_TELEMETRY ??= '1';
  try {
    const loaded = await import('onnxruntime-node');
    // tsx hands over the exports themselves, and Node puts them under `default`.
    return loaded.default ?? loaded;
  } catch (error) {
    const needs = platformNeeds(process.platform, process.arch);
    const [cause] = errorMessage(error).split('\n');
    throw new InputError(`ONNX Runtime does not load on this machine. ${needs} (${cause})`);
  }
}
