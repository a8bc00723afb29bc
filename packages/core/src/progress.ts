/** Told how far a job has come. `done` and `total` share any unit; `label` names the job. */
export type Progress = (label: string, done: number, total: number) => void;

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Whether a job waits for the network, and so says nothing of the machine's speed. */
export const isDownload = (label: string): boolean => /^(Downloading|Fetching) /.test(label);

/** Whether `stderrProgress` wrote this line. */
export const isProgressLine = (line: string): boolean =>
  /: \d+%, about [\d.]+ (s|min|h) left$/.test(line);

/** Progress on stderr: one line that updates on a terminal, a line every 10 s in a log. */
export function stderrProgress(): Progress {
  const terminal = process.stderr.isTTY;
  const interval = terminal ? 500 : 10_000;
  const jobs = new Map<string, { start: number; first: number; shown: number }>();
  return (label, done, total) => {
    const now = Date.now();
    const job = jobs.get(label) ?? { start: now, first: done, shown: now };
    jobs.set(label, job);
    if (done >= total) {
      if (terminal && job.shown > job.start) process.stderr.write('\r\x1b[K');
      jobs.delete(label);
    } else if (now - job.shown >= interval && done > job.first) {
      job.shown = now;
      const left = ((now - job.start) / 1000 / (done - job.first)) * (total - done);
      const line = `${label}: ${Math.floor((100 * done) / total)}%, about ${duration(left)} left`;
      process.stderr.write(terminal ? `\r\x1b[K${line}` : `${line}\n`);
    }
  };
}
