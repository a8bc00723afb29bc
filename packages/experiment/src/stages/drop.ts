import { dropEmbeddings } from '@mathlens/encoder/store';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { stageFiles } from './files.ts';

export async function run({ slugs }: StageSettings['drop'], context: TaskContext): Promise<void> {
  for (const slug of slugs) await dropEmbeddings(await stageFiles(context).embeddings(slug).read());
}
