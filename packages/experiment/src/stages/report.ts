import { join } from 'node:path';
import { readResults, writeReport } from '@mathlens/report';
import { outputs } from '../plan/outputs.ts';
import type { StageSettings, TaskContext } from '../plan/task.ts';

export async function run(_: StageSettings['report'], { out, force }: TaskContext): Promise<void> {
  await writeReport(out, await readResults(join(out, outputs.results)), { force });
}
