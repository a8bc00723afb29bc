// Tells the user before any work is done of the models on which a study cannot run.
import { InputError, isUsersFault } from '@mathlens/core/errors';
import { locatedModel } from './plan/model-location.ts';
import { modelsInUse } from './plan/models.ts';
import { byEntry } from './plan/steps.ts';
import { chosenStudies } from './plan/studies.ts';
import type { Experiment } from './schema/schema.ts';

/** Warns of each such model, and fails if that leaves a study none. */
export async function checkStudies(experiment: Experiment, base: string): Promise<void> {
  for (const study of chosenStudies(experiment)) {
    if (study.kind !== 'extraProbe' || !study.obstacle || !experiment.data) continue;
    const { name, option } = study;
    const value = (experiment.extraProbes as Record<string, unknown>)[name];
    const entries = byEntry(modelsInUse(experiment, base).models);
    const obstacles: string[] = [];
    for (const [first] of entries) {
      const found = await study.obstacle(locatedModel(first!.source, base), value).catch(
        // A model that cannot be opened fails in its own tasks, and leaves the others alone.
        (error: unknown) => {
          if (!isUsersFault(error)) throw error;
        },
      );
      if (found) obstacles.push(found);
    }
    const setting = `${option.flag.split(' ')[0]} (extraProbes.${name})`;
    if (obstacles.length === entries.length)
      throw new InputError(`${obstacles.join(' ')} Name another model, or leave out ${setting}.`);
    for (const obstacle of obstacles)
      console.error(`Warning: ${obstacle} It is probed without ${setting}.`);
  }
}
