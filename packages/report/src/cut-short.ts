// Warnings for training that stopped at its limit of epochs while it was still getting better.
import type { ProbeRun } from '@mathlens/probe';
import { listed } from './wording.ts';
import { modelLabel } from './probing/probing-tables.ts';
import type { PremiseResults } from './results/premise-results.ts';
import type { LayerResult, ModelResult, ProbingResults } from './results/results.ts';
import { stepsOf } from './results/steps.ts';

type History = Pick<ProbeRun, 'devLosses' | 'bestEpoch'>;

/**
 * Below the limit, the fast solver has run its whole schedule. Its rate falls to zero, so its last
 * epoch is then often its best, and a higher limit would change nothing.
 */
const isCutShort = ({ devLosses: { length }, bestEpoch }: History, maxEpochs: number): boolean =>
  bestEpoch === length && length >= maxEpochs;

/** The runs anywhere in what a study found. */
function runsIn(found: unknown): History[] {
  if (typeof found !== 'object' || found === null) return [];
  return 'devLosses' in found ? [found as History] : Object.values(found).flatMap(runsIn);
}

/** Names the probes of one model that were cut short. */
function cutShortIn(result: ModelResult, { probe, studies = [] }: ProbingResults): string[] {
  const { layers, controls, extraProbes = {} } = result;
  const anyCut = (found: unknown): boolean =>
    runsIn(found).some((run) => isCutShort(run, probe.maxEpochs));
  function layersOf(all: LayerResult[], whose: string): string[] {
    const cut = all.filter(({ runs }) => anyCut(runs)).map(({ layer }) => layer);
    if (cut.length === 0) return [];
    if (cut.length === all.length && cut.length > 2) return [`every layer${whose}`];
    return [`${cut.length > 1 ? 'layers' : 'layer'} ${cut.join(', ')}${whose}`];
  }
  const others = [
    ...(controls?.against ?? []).map((control) => [control.name, control] as const),
    ...Object.entries(extraProbes),
  ];
  const labelOf = (name: string): string =>
    studies.find((words) => words.name === name)?.label ?? name;
  return [
    ...layersOf(layers, ''),
    ...layersOf(controls?.untrainedLayers ?? [], ' untrained'),
    ...others.filter(([, found]) => anyCut(found)).map(([name]) => `“${labelOf(name)}”`),
  ];
}

export function cutShortProbes(results: ProbingResults): string[] {
  const { maxEpochs, solver } = results.probe;
  const found = results.models.flatMap(stepsOf).flatMap((result) => {
    const probes = cutShortIn(result, results);
    return probes.length > 0 ? [{ name: modelLabel(result.model), probes }] : [];
  });
  if (found.length === 0) return [];
  const named = found.slice(0, 3).map(({ name, probes }) => `${name} (${probes.join('; ')})`);
  const which = listed(found.length > 3 ? [...named, `${found.length - 3} more`] : named);
  // The fast solver plans at most 900 epochs, and the reference protocol stops when it gains nothing.
  const enough = solver === 'fast' ? 1000 : Math.max(100, 2 * maxEpochs);
  return [
    `Warning: some probes' best epoch was their last, at the limit of ${maxEpochs}, so they may be undertrained and their scores too low: ${which}. Raise maxEpochs (--max-epochs), for example to ${enough}: training then ends by itself when it is done.`,
  ];
}

export function cutShortPremiseModels({ models }: PremiseResults): string[] {
  const names = models.flatMap(({ name, pairs }) => {
    const cut = pairs.filter(({ curve = [], pretraining = [] }) => {
      const scores = [...pretraining, ...curve].map(({ devF1 }) => devF1);
      return scores.length > 0 && scores.indexOf(Math.max(...scores)) === scores.length - 1;
    });
    return cut.length > 0 ? [`${name} (${cut.map(({ setting }) => setting).join(', ')})`] : [];
  });
  if (names.length === 0) return [];
  return [
    `Warning: the best epoch of ${listed(names)} was the last, so more epochs may give higher scores.`,
  ];
}
