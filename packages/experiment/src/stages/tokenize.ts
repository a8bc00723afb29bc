import { tokenizeStatement } from '@mathlens/premises';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { premiseFiles } from './premises/premise-files.ts';

export async function run(_: StageSettings['tokenize'], context: TaskContext): Promise<void> {
  const files = premiseFiles(context);
  const { statements } = await files.library.read();
  await files.tokens.write({ tokens: statements.map(({ text }) => tokenizeStatement(text)) });
}
