// Times the commands on files that hold one line of 200 MB between two short ones.
// node --import tsx packages/corpus/bench/long-line.ts [--megabytes 200] [EXTENSION...]
// It fails if a command takes over 30 s or 1 GB, or loses a short line.
import { spawnSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

/** What stands before and after the long formula. */
const frames: Record<string, [string, string]> = {
  txt: ['a+1\n', '\nb+2\n'],
  md: ['So $a+1$.\n\n$', '$\n\nSo $b+2$.\n'],
  tex: ['So $a+1$.\n\n$', '$\n\nSo $b+2$.\n'],
  csv: ['id,formula\n1,a+1\n2,', '\n3,b+2\n'],
  jsonl: ['{"formula": "a+1"}\n{"formula": "', '"}\n{"formula": "b+2"}\n'],
  json: ['["a+1",\n"', '",\n"b+2"]\n'],
  html: ['<p>$a+1$</p>\n<p>$', '$</p>\n<p>$b+2$</p>\n'],
  xml: ['<rows><row formula="a+1"/>\n<row formula="', '"/>\n<row formula="b+2"/></rows>\n'],
};

const cli = fileURLToPath(new URL('../../cli/bin/mathlens.js', import.meta.url));
const usageAtExit =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

function measure(label: string, args: string[]): void {
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--import', usageAtExit, cli, ...args], {
    encoding: 'utf8',
  });
  const seconds = (performance.now() - start) / 1000;
  const usage = JSON.parse(/^\{"userCPUTime.*/m.exec(run.stderr)?.[0] ?? '{}');
  const megabytes = usage.maxRSS / 1024;
  const cpu = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  const isWhole = /a[^]*b/.test(run.stdout) && /too long/.test(run.stderr);
  const passes = isWhole && seconds <= 30 && megabytes <= 1024;
  const figures = `${seconds.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, ${megabytes.toFixed(0)} MB`;
  console.log(`${label.padEnd(16)} ${figures}${passes ? '' : ' FAILS'}`);
  if (!passes) process.exitCode = 1;
}

const { values, positionals } = parseArgs({
  options: { megabytes: { type: 'string', default: '200' } },
  allowPositionals: true,
});
const folder = await mkdtemp(join(tmpdir(), 'mathlens-long-line-'));
try {
  const line = Array<string>(Number(values.megabytes)).fill('x+'.repeat(500_000));
  for (const extension of positionals.length > 0 ? positionals : Object.keys(frames)) {
    const [before, after] = frames[extension]!;
    const path = join(folder, `long.${extension}`);
    await writeFile(path, [before, ...line, after]);
    measure(`formulas, .${extension}`, ['formulas', path]);
    if (extension === 'txt') measure('parse --file', ['parse', '--file', path]);
    await rm(path);
  }
} finally {
  await rm(folder, { recursive: true, force: true });
}
