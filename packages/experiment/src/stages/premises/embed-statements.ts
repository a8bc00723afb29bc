import type { ModelSource } from '@mathlens/encoder/model';
import { embedStatements } from '@mathlens/premises';
import { locatedModel } from '../../plan/model-location.ts';
import type { TaskContext } from '../../plan/task.ts';
import { premiseFiles } from './premise-files.ts';
import { writeVectors } from './statement-vectors.ts';

export async function run(
  { slug, encoder }: { slug: string; encoder: ModelSource },
  context: TaskContext,
): Promise<void> {
  const library = await premiseFiles(context).library.read();
  const found = await embedStatements(library, locatedModel(encoder, context.base), context);
  await writeVectors(context.out, slug, found);
}
