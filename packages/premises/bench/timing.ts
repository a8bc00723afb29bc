/** Times each run in turn, and prints how long they took. */
export async function report(name: string, runs: (() => unknown)[]): Promise<void> {
  const times = new Float64Array(runs.length);
  for (const [at, run] of runs.entries()) {
    const start = performance.now();
    await run();
    times[at] = performance.now() - start;
  }
  times.sort();
  const at = (share: number): string => times[Math.round(share * (times.length - 1))]!.toFixed(0);
  console.log(
    `${name}, ${runs.length} runs: median ${at(0.5)} ms, 95% ${at(0.95)} ms, slowest ${at(1)} ms`,
  );
}
