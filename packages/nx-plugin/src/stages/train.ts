import type { StageSettings, TaskContext } from '../task.ts';

/** Only a neural model waits for the engine to load. */
export async function run(settings: StageSettings['train'], context: TaskContext): Promise<void> {
  if ('training' in settings)
    await (await import('./train-neural.ts')).trainNeural(settings, context);
  else await (await import('./train-method.ts')).trainMethod(settings, context);
}
