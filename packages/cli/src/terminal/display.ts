// All that a run writes to stderr: its progress, and each of its messages once.
import { format } from 'node:util';
import type { Progress } from '@mathlens/core/progress';
import { trackRun, type RunTracker, type RunWatcher } from '@mathlens/experiment/progress';
import { screenOn } from './screens.ts';
import { closingLine, jobStatus, runStatus } from './wording.ts';

export interface Display extends RunWatcher {
  /** For a download that comes before the tasks. */
  progress: Progress;
  /** Writes a line above the bar, unless it has been written. */
  onMessage(line: string): void;
  /** The lines that were written. */
  said: ReadonlySet<string>;
}

const redrawSeconds = 0.2;
const now = (): number => performance.now() / 1000;

/** Returns whether a line is new. An indented one, as of a stack trace, goes with the line above. */
function firstTimeFilter(said: Set<string>): (line: string) => boolean {
  let heading = '';
  return (line) => {
    // Node's warnings hold the id of each process.
    const text = line.replace(/^\(node:\d+\) /, '');
    const isIndented = /^\s/.test(text);
    if (!isIndented) heading = text;
    const key = isIndented ? `${heading}\n${text}` : text;
    const isNew = !said.has(key);
    said.add(key);
    return isNew;
  };
}

/** Shows the progress of `work`, and leaves a line that sums it up if all its tasks were done. */
export async function withDisplay<T>(work: (display: Display) => Promise<T>): Promise<T> {
  const screen = await screenOn(process.stderr, process.env);
  const [began, said] = [now(), new Set<string>()];
  const isNew = firstTimeFilter(said);
  const { error: writeError } = console;
  let run: RunTracker | undefined;
  let job: { label: string; done: number; at: number } | undefined;
  let drawn = { at: -Infinity, share: 0 };

  function draw(): void {
    if (!run || now() - drawn.at < redrawSeconds) return;
    const { share, text } = runStatus(run.state(now()));
    // The time left may rise, but the bar does not go back.
    drawn = { at: now(), share: Math.max(drawn.share, share) };
    screen.show({ share: drawn.share, text }, now());
  }

  const display: Display = {
    said,
    progress(label, done, total) {
      if (job?.label !== label) job = { label, done, at: now() };
      const rate = (done - job.done) / (now() - job.at);
      const left = rate > 0 ? (total - done) / rate : undefined;
      screen.show(jobStatus(label, done / total, left), now());
    },
    onPlan(tasks) {
      if (tasks.length > 0) run = trackRun(tasks);
      draw();
    },
    onEvent(event) {
      run?.record(event, now());
      // A task in this process leaves timers no turn.
      draw();
    },
    onMessage(line) {
      if (!isNew(line)) return;
      screen.clear();
      writeError('%s', line);
    },
  };

  const timer = setInterval(draw, 1000 * redrawSeconds);
  // Code in this process warns through the console, and would write into the bar.
  console.error = (...parts: unknown[]) =>
    format(...parts)
      .split('\n')
      .forEach(display.onMessage);
  try {
    return await work(display);
  } finally {
    clearInterval(timer);
    console.error = writeError;
    screen.clear();
    const state = run?.state(now());
    if (state && state.tasks.done === state.tasks.all)
      console.error(closingLine(state, now() - began));
  }
}
