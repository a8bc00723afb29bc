// Times the reading of a LaTeX project: npx tsx packages/premises/bench/read-latex.ts [PATH…]
// With no path, it reads all of the Stacks project.
import { readLibrary, stacksFiles, withMacrosExpanded } from '../src/data.ts';

async function timed<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  const [start, before] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(2);
  console.log(
    `${name}: ${seconds(performance.now() - start)} s, and ${seconds((user + system) / 1000)} s of processor time`,
  );
  return result;
}

const paths = process.argv.length > 2 ? process.argv.slice(2) : await stacksFiles();
const { statements, macros } = await timed('Reading', () => readLibrary(paths));
const expand = withMacrosExpanded(macros);
await timed(`Expanding the macros of ${statements.length} statements`, () =>
  statements.map(({ text }) => expand(text)),
);
