// Scores a saved probe on formulas that it has not seen.
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { sampleTestSet, type CorpusSource, type ReadOptions } from '@mathlens/corpus';
import { readProbe } from '@mathlens/probe';
import { transferScores, type ProbeScores } from '@mathlens/report/aggregation';
import { openSavedProbe, type ProbeChoice } from '../tree-reader.ts';
import { seenBy } from './seen-formulas.ts';
import { embedderOf, tallyOn } from './tally.ts';

export interface ScoreOptions extends ProbeChoice, EngineOptions, Pick<ReadOptions, 'onNotice'> {
  /** By default 3 and 64, whatever the probe was trained on. */
  minTokens?: number;
  maxTokens?: number;
  /** The most formulas to draw. By default 10,000. */
  test?: number;
  progress?: Progress;
}

function probesBeside(file: string): string[] {
  const names = readdirSync(dirname(file)).filter((name) => /^seed-\d+\.safetensors$/.test(name));
  return names.sort().map((name) => join(dirname(file), name));
}

/** `path` is as for `openTreeReader`. A folder gives the mean over its seeds, unless one is chosen. */
export async function scoreProbe(
  path: string,
  source: CorpusSource,
  options: ScoreOptions = {},
): Promise<ProbeScores> {
  const { minTokens = 3, maxTokens = 64, test = 10_000, engine, threads, progress } = options;
  if (minTokens > maxTokens) {
    throw new InputError(
      `No formula has at least ${minTokens} and at most ${maxTokens} tokens. Raise --max-tokens.`,
    );
  }
  const { file, about, model, step, layer, checkpoint } = await openSavedProbe(path, options);
  const allSeeds = options.seed === undefined && statSync(path).isDirectory();
  const probes = await Promise.all((allSeeds ? probesBeside(file) : [file]).map(readProbe));
  const known = await seenBy(file, about.trainedOn);
  const { trees, seen, ...drawn } = await sampleTestSet(
    source,
    { minTokens, maxTokens, atMost: test },
    known ?? { train: [], dev: [] },
    { progress, onNotice: options.onNotice },
  );
  const probed = { checkpoint, layer, input: about.input };
  const embedder = embedderOf(probed, { engine, threads, progress });
  const tally = await tallyOn(probes, trees, embedder, { engine, threads });
  if (!tally.some(Boolean)) {
    throw new InputError(
      `${model.name} can read none of the formulas: they are too long for it, or its tokenizer drops their tokens.`,
    );
  }
  return {
    model: model.name,
    step,
    layer,
    probes: probes.length,
    testSet: { ...drawn, size: trees.length, seen: known ? seen : null },
    ...transferScores(tally, trees),
  };
}
