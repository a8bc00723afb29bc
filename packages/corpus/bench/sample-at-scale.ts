// Samples 70,000 formulas from generated files in ARQMath's v3 layout, in two orders of the files.
// node --import tsx packages/corpus/bench/sample-at-scale.ts [--rows 28000000] [--unique 0.33]
// The files take about 2 GB in the system's temporary folder, and are deleted at the end.
// Given paths instead, it measures one run on those files.
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { sha256 } from '@mathlens/core/files';
import { seededRandom, shuffled } from '@mathlens/core/random';
import { datasetFile } from '../src/datasets/datasets.ts';
import { sampleCorpus } from '../src/index.ts';
import { readText } from '../src/documents/text.ts';

const fileCount = 101;
const header = 'id post_id thread_id type comment_id old_visual_id visual_id issue formula';

/** A share `unique` of the rows occur once, and 1% of those do not parse. The rest repeat. */
async function generate(folder: string, rows: number, unique: number): Promise<string[]> {
  const pool = (await readText(await datasetFile('sample', 'formulas.txt'))).trim().split('\n');
  const random = seededRandom('rows');
  const pick = (items: string[] | string): string => items[Math.floor(random() * items.length)]!;
  function formula(id: number): string {
    if (random() >= unique) return random() < 0.4 ? pick('abcfknxyz') : pick(pool);
    const kind = random();
    if (kind < 0.01) return `${id}(${pick(pool)}`;
    return kind < 0.03 ? `"${pick(pool)}\n+${id}"` : `${pick(pool)}+${id}`;
  }
  const paths = [];
  let bytes = 0;
  for (let file = 1, id = 0; file <= fileCount; file++) {
    let text = `${header.replaceAll(' ', '\t')}\n`;
    for (; id < (rows * file) / fileCount; id++) {
      text += `${id}\t${id >> 3}\t${id >> 5}\tanswer\t\t${id}\t${id}\t\t${formula(id)}\n`;
    }
    paths.push(join(folder, `${file}.tsv`));
    await writeFile(paths.at(-1)!, text);
    bytes += text.length;
  }
  console.log(`${rows} rows, ${(bytes / 1e9).toFixed(2)} GB`);
  return paths;
}

async function measure(paths: string[]): Promise<object> {
  const start = performance.now();
  const sample = await sampleCorpus({ paths }, { atMost: 70_000, seed: 1 });
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  return {
    seconds: Math.round((performance.now() - start) / 1000),
    cpuSeconds: Math.round((userCPUTime + systemCPUTime) / 1e6),
    peakMegabytes: Math.round((maxRSS * 1024) / 1e6),
    drawn: Object.values(sample.splits).flat().length,
    counts: sample.counts,
    sample: sha256(JSON.stringify(sample)),
  };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: 'string', default: '28000000' },
    unique: { type: 'string', default: '0.33' },
  },
});

if (positionals.length > 0) {
  console.log(JSON.stringify(await measure(positionals)));
} else {
  const folder = await mkdtemp(join(tmpdir(), 'mathlens-bench-'));
  try {
    const paths = await generate(folder, Number(values.rows), Number(values.unique));
    const results = [paths, shuffled(paths, seededRandom('order'))].map((order) => {
      // A process of its own, so that the peak is the sampler's alone.
      const args = [...process.execArgv, fileURLToPath(import.meta.url), ...order];
      const output = execFileSync(process.execPath, args, { encoding: 'utf8' });
      process.stdout.write(output);
      return JSON.parse(output) as { sample: string; peakMegabytes: number };
    });
    const same = results[0]!.sample === results[1]!.sample;
    const small = results.every(({ peakMegabytes }) => peakMegabytes < 1000);
    console.log(`Same sample in both orders: ${same}. Under 1 GB: ${small}.`);
    if (!same || !small) process.exitCode = 1;
  } finally {
    await rm(folder, { recursive: true });
  }
}
