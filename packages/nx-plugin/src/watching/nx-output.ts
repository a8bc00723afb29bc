// Sorts what Nx and its tasks put out into task events and the lines that a user must see.
import { stripVTControlCharacters } from 'node:util';
import { isProgressLine } from '@mathlens/core/progress';
import type { TaskEvent } from '@mathlens/experiment/progress';
import { splitProject } from '../names.ts';

export interface NxWatcher {
  onEvent(event: TaskEvent): void;
  /** A line of a warning or an error. One may come twice: as it is written, and at its task's end. */
  onMessage(line: string): void;
}

/** What entry/report-tasks.js sends. `status` is Nx's word, and `output` all that the task wrote. */
interface Result {
  project: string;
  kind: 'result';
  status: string;
  code: number;
  output: string;
}

/** All but a result come from the workers, which know nothing of cached tasks. */
export type NxEvent =
  | Result
  | { project: string; kind: 'started' | 'ended' }
  | { project: string; kind: 'progress'; label: string; done: number; total: number };

/** What Nx adds before a task's output, and after it with no line break. */
const commandWords =
  /^> node \S*task\.js$|Warning: command "node \S*task\.js" exited with non-zero status code/g;

/** Passes on the lines of `text` that say more than the bar does. */
export function passLines(text: string, watcher: NxWatcher): void {
  for (const written of stripVTControlCharacters(text).split(/[\r\n]+/)) {
    const line = written.trimEnd().replace(commandWords, '');
    if (line && !isProgressLine(line)) watcher.onMessage(line);
  }
}

function passResult({ project, status, code, output }: Result, watcher: NxWatcher): void {
  if (status === 'skipped' || status === 'stopped') return;
  passLines(output, watcher);
  // A user's fault has said all in its own message. A crash has not named its task.
  if (status === 'failure' && !/^mathlens: /m.test(stripVTControlCharacters(output)))
    watcher.onMessage(`mathlens: The task ${project} failed with status ${code}.`);
  const { task } = splitProject(project);
  if (task === undefined) return;
  if (status.includes('cache')) return watcher.onEvent({ task, kind: 'ended', outcome: 'cached' });
  watcher.onEvent({ task, kind: 'ended', outcome: status === 'success' ? 'ran' : 'failed' });
}

export function passEvent(event: NxEvent, watcher: NxWatcher): void {
  if (event.kind === 'result') return passResult(event, watcher);
  const { task } = splitProject(event.project);
  if (task === undefined) return;
  if (event.kind === 'started') watcher.onEvent({ task, kind: 'started' });
  if (event.kind === 'progress') watcher.onEvent({ task, ...event });
}
