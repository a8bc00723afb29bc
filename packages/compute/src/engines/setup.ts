import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';

import { dirname, join, resolve } from 'node:path';
import type { EngineName } from './engines.ts';
import { InputError } from '@mathlens/core/errors';
import { runNpm } from '@mathlens/core/npm';
import { onnxRuntimeFolder } from './onnx-runtime.ts';
import { bindingPath, tensorflowFolder } from './tensorflow.ts';

export type GpuEngine = Exclude<EngineName, 'onnx-cpu'>;

function run(command: string, args: string[], cwd: string, failure: string): void {
  const options: SpawnSyncOptions = { cwd, stdio: ['ignore', 2, 2] };
  const { status, error } =
    command === 'npm' ? runNpm(args, options) : spawnSync(command, args, options);
  if (status !== 0) throw new InputError(`${failure}${error ? ` (${error.message})` : ''}`);
}

/** Compiles the two files of the binding against a folder with `include` and `lib`. */
function buildBinding(prefix: string): void {
  const [include, lib] = [join(prefix, 'include'), join(prefix, 'lib')];
  const nodeHeaders = join(process.execPath, '../../include/node');
  for (const needed of [
    join(include, 'tensorflow/c/c_api.h'),
    join(lib, 'libtensorflow.so'),
    join(nodeHeaders, 'node_api.h'),
  ]) {
    if (!existsSync(needed))
      throw new InputError(`The binding cannot be compiled without ${needed}.`);
  }
  const partial = `${bindingPath()}.${process.pid}`;
  mkdirSync(dirname(partial), { recursive: true });
  const args = [
    ...['-std=c++17', '-O2', '-w', '-shared', '-fPIC', '-DNODE_GYP_MODULE_NAME=tfjs_binding'],
    ...['-I', nodeHeaders, '-I', include, 'binding/tfjs_backend.cc', 'binding/tfjs_binding.cc'],
    ...[
      '-L',
      lib,
      '-Xlinker',
      '-rpath',
      '-Xlinker',
      lib,
      '-ltensorflow',
      '-ltensorflow_framework',
      '-o',
      partial,
    ],
  ];
  run(
    process.env.CXX || 'c++',
    args,
    tensorflowFolder(),
    'The binding of tfjs-gpu did not compile.',
  );
  renameSync(partial, bindingPath());
}

/**
 * Fetches the native files that a GPU engine's package leaves out, with the package's own
 * installer. With `libtensorflow`, the binding of `tfjs-gpu` is compiled against that folder instead.
 */
export function setUpEngine(
  engine: GpuEngine,
  { libtensorflow }: { libtensorflow?: string } = {},
): void {
  const failure = `The installer of ${engine} failed, as it says above. It needs the internet.`;
  if (engine === 'onnx-cuda') {
    // Without a value, it takes the one GPU build of its release, whatever its label says of CUDA.
    run(
      process.execPath,
      ['script/install.js', '--onnxruntime-node-install'],
      onnxRuntimeFolder(),
      failure,
    );
  } else if (libtensorflow) buildBinding(resolve(libtensorflow));
  else run('npm', ['run', 'install', '--ignore-scripts=false'], tensorflowFolder(), failure);
}
