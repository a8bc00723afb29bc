// The time and memory of `premises train`: on all of Stacks, and as a library grows tenfold.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readLibrary, stacksFiles, type Library } from '@mathlens/premises';
import { inTurns, printTable, times, type Bench, type Measurement } from './measure.ts';

type Rows = Pick<Library, 'statements' | 'citations'>;

const root = fileURLToPath(new URL('../..', import.meta.url));
const reporter = `process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`;

function trained(checkout: string, folder: string, flags: string[]): Measurement {
  const command = [join(checkout, 'packages/cli/bin/mathlens.js'), 'premises', 'train'];
  const out = join(folder, checkout === root ? 'index' : 'other-index');
  const args = ['--import', `data:text/javascript,${reporter}`, ...command, '--out', out, ...flags];
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`premises train failed in ${checkout}.\n${stderr}`);
  console.error(`${flags.join(' ')}: ${seconds.toFixed(1)} s`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stdout.trim().split('\n').at(-1)!);
  return { seconds, megabytes: maxRSS / 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
}

/** Writes the columns that every release reads, and returns the flags that name the file. */
function asTable(path: string, { statements, citations }: Rows): string[] {
  const lines = statements.map(({ id, title, text }, at) => {
    const premises = citations[at]!.map((premise) => statements[premise]!.id);
    return `${JSON.stringify({ id, title, text, premises })}\n`;
  });
  writeFileSync(path, lines.join(''));
  return ['--library', path, '--lenient'];
}

/** The first `size` statements. After its last, the library begins again as a further volume. */
function resized({ statements, citations }: Rows, size: number): Rows {
  const rows = Array.from({ length: size }, (_, at) => {
    const original = at % statements.length;
    const premises = citations[original]!.map((premise) => premise + at - original);
    return {
      statement: { ...statements[original]!, id: `${statements[original]!.id}-${at}` },
      premises: premises.filter((premise) => premise < size),
    };
  });
  return {
    statements: rows.map(({ statement }) => statement),
    citations: rows.map(({ premises }) => premises),
  };
}

/** Keeps `count` of the citations, evenly spaced. */
function thinned({ statements, citations }: Rows, count: number): Rows {
  const total = citations.flat().length;
  let seen = 0;
  const isKept = (): boolean => (++seen * count) % total < count;
  return { statements, citations: citations.map((premises) => premises.filter(isKept)) };
}

const figures = ['Seconds', 'Processor seconds', 'Peak MB'];
const cells = ({ seconds, cpuSeconds, megabytes }: Measurement): string[] => [
  seconds.toFixed(1),
  cpuSeconds!.toFixed(1),
  megabytes.toFixed(0),
];

function benchStacks({ folder, rounds }: Bench, stacks: Library, against?: string): void {
  const table = asTable(join(folder, 'stacks.jsonl'), stacks);
  const otherName = 'The table, in the other checkout';
  const found = inTurns<string>(rounds, {
    'Its LaTeX, with order and references': () => trained(root, folder, ['--library', 'stacks']),
    'A table of it': () => trained(root, folder, table),
    ...(against && { [otherName]: () => trained(resolve(against), folder, table) }),
  });
  const other = found[otherName];
  printTable(
    `Training on all of Stacks, ${stacks.statements.length} statements`,
    ['Library', ...figures, ...(other ? ['Speed'] : [])],
    Object.entries(found).map(([name, one]) => [
      name,
      ...cells(one),
      ...(other ? [times(other.seconds, one.seconds)] : []),
    ]),
  );
}

function benchGrowth({ folder, rounds }: Bench, stacks: Library): void {
  const small = resized(stacks, 2000);
  const libraries = [small, thinned(resized(stacks, 20_000), 10 * small.citations.flat().length)];
  const tables = libraries.map((library, at) => asTable(join(folder, `${at}.jsonl`), library));
  const rows = [[], ['--ordered']].flatMap((order) => {
    const contestants = tables.map((table, at) => [
      [libraries[at]!.statements.length, 'statements', ...order].join(' '),
      () => trained(root, folder, [...table, ...order]),
    ]);
    const found = Object.values(inTurns(rounds, Object.fromEntries(contestants)));
    return libraries.map(({ statements, citations }, at) => [
      statements.length,
      citations.flat().length,
      order.length ? 'Used' : 'Hidden',
      ...cells(found[at]!),
      times(found[at]!.seconds, found[0]!.seconds),
    ]);
  });
  printTable(
    'Growth with the library',
    ['Statements', 'Citations', 'Order', ...figures, 'Time'],
    rows,
  );
}

/** `against` is another checkout, after `npm ci`, which is timed in turns with this one. */
export async function benchRanker(bench: Bench, against?: string): Promise<void> {
  const stacks = await readLibrary(await stacksFiles());
  benchStacks(bench, stacks, against);
  benchGrowth(bench, stacks);
}
