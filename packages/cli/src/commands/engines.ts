import { InputError } from '@mathlens/core/errors';
import type { GpuEngine } from '@mathlens/compute/setup';
import { Argument, type Command } from 'commander';

const gpuEngines: GpuEngine[] = ['onnx-cuda', 'tfjs-gpu'];

async function doctor(): Promise<void> {
  const { diagnoseEngines } = await import('@mathlens/compute/doctor');
  const found = await diagnoseEngines();
  for (const { engine, works, detail } of found)
    console.log(`${engine.padEnd(10)} ${works ? 'works' : 'does not work'}: ${detail}`);
  if (!found.some(({ works }) => works)) process.exitCode = 1;
}

async function setup(named: GpuEngine[], options: { libtensorflow?: string }): Promise<void> {
  const { setUpEngine } = await import('@mathlens/compute/setup');
  const engines = named.length ? named : gpuEngines;
  if (options.libtensorflow && !engines.includes('tfjs-gpu'))
    throw new InputError('--libtensorflow is for the engine tfjs-gpu.');
  for (const engine of engines) setUpEngine(engine, options);
  await doctor();
}

export function addEngineCommands(program: Command): void {
  program
    .command('doctor')
    .description('Say which engines work on this machine, and why the others do not')
    .addHelpText('after', '\nExample:\n  mathlens doctor')
    .action(doctor);
  program
    .command('setup')
    .description('Install the native files of the GPU engines')
    .addArgument(new Argument('[engines...]', 'by default both').choices(gpuEngines))
    .option(
      '--libtensorflow <folder>',
      'compile tfjs-gpu against your own libtensorflow, which has include/ and lib/',
    )
    .addHelpText('after', '\nExample:\n  mathlens setup onnx-cuda')
    .action(setup);
}
