import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { seededRandom } from '@mathlens/core/random';
import { LatexError, tokenize } from '@mathlens/latex';
import { bottomK } from './bottom-k.ts';
import { noFormulas, unclosedReason, type Found } from '../formats/found.ts';
import { hashOf, hashOfTokens, hashSet } from './hash-set.ts';
import { parserWith, readMacrosFile, type Parser } from '../parsing.ts';
import { findFormulas, type ReadOptions } from '../reading.ts';
import { demand, split, withDefaults } from './sample-settings.ts';
import type { FullSettings, SampleSettings, Splits } from './sample-settings.ts';
import { locate, type CorpusInfo, type CorpusSource } from '../source.ts';
import { verdictCache } from './verdict-cache.ts';

export interface SampledFormula {
  latex: string;
  /** Both are there when the corpus gave the tree. */
  tokens?: string[];
  heads?: number[];
  /** The definitions of the formula's own document, as an index into `documentMacros`. */
  macros?: number;
}

export interface Sample {
  corpus: CorpusInfo;
  settings: FullSettings;
  /** `read` is `usable` plus all of `rejected`, so a repeated formula counts each time. */
  counts: { read: number; usable: number; rejected: Record<string, number>; skippedFiles?: number };
  /** The text of the macros file. */
  macros?: string;
  documentMacros?: string[];
  splits: Splits<SampledFormula[]>;
}

interface Candidate {
  formula: SampledFormula;
  macros?: string;
}

/** Of several spellings of one token sequence, the shortest stands for all. */
function precedes(a: Candidate, b: Candidate): boolean {
  const longer = a.formula.latex.length - b.formula.latex.length;
  return longer === 0 ? JSON.stringify(a) < JSON.stringify(b) : longer < 0;
}

function tokenCount(latex: string): number | undefined {
  try {
    return tokenize(latex).length;
  } catch (error) {
    if (error instanceof LatexError) return undefined;
    throw error;
  }
}

export interface DrawOptions extends Pick<ReadOptions, 'onNotice' | 'progress'> {
  /** Keeps a usable formula out of the sample. */
  passOver?(latex: string, tokens: string[]): boolean;
}

/** Ranks each token sequence by a seeded hash and keeps the lowest, in one pass. */
async function draw(
  batches: AsyncIterable<Found>,
  settings: FullSettings,
  parser: Parser,
  passOver: DrawOptions['passOver'],
): Promise<{ drawn: Candidate[]; counts: Sample['counts'] }> {
  const random = seededRandom('sample', settings.seed);
  const seedKey = { high: random() * 2 ** 32, low: random() * 2 ** 32 };
  const lowest = bottomK(demand(settings).most, precedes);
  const isNew = hashSet();
  const verdicts = verdictCache();
  const rejected = new Map<string, number>();
  let read = 0;
  let usable = 0;

  function reject(reason: string, count = 1): void {
    rejected.set(reason, (rejected.get(reason) ?? 0) + count);
  }

  function lengthFault(length = settings.minTokens): string | undefined {
    if (length < settings.minTokens) return 'too-short';
    return length > settings.maxTokens ? 'too-long' : undefined;
  }

  /** Offers a formula to the sample, and returns why it adds nothing to the corpus, if so. */
  function consider(found: Found, index: number): string | undefined {
    const latex = found.formulas[index]!;
    const gold = found.gold?.[index];
    const tree = gold ?? parser(latex, found.macros);
    if (tree instanceof LatexError) return lengthFault(tokenCount(latex)) ?? tree.reason;
    const fault = lengthFault(tree.tokens.length);
    if (fault) return fault;
    const hash = hashOfTokens(tree.tokens, seedKey);
    const rank = hash.high * 2 ** 21 + (hash.low >>> 11);
    const texts = (): string[] => tree.tokens.map(({ text }) => text);
    if (!passOver?.(latex, texts()) && lowest.admits(rank)) {
      const tokens = texts();
      // A copy, because a piece of a string keeps the whole chunk that it was cut from in memory.
      const formula = structuredClone(gold ? { latex, tokens, heads: gold.heads } : { latex });
      lowest.offer(rank, tokens.join('\n'), { formula, macros: found.macros });
    }
    return isNew(hash) ? undefined : 'duplicate';
  }

  for await (const found of batches) {
    read += found.formulas.length + found.unclosed;
    if (found.unclosed > 0) reject(unclosedReason, found.unclosed);
    for (const [reason, count] of found.leftOut ?? []) {
      read += count;
      reject(reason, count);
    }
    const context = hashOf(found.macros ?? '');
    for (let index = 0; index < found.formulas.length; index++) {
      const spelling = found.gold ? undefined : hashOf(found.formulas[index]!, context);
      const known = spelling && verdicts.get(spelling);
      const reason = known ?? consider(found, index);
      if (spelling && !known) verdicts.set(spelling, reason ?? 'duplicate');
      if (reason) reject(reason);
      else usable++;
    }
  }
  const commonestFirst = [...rejected].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
  const counts = { read, usable, rejected: Object.fromEntries(commonestFirst) };
  return { drawn: lowest.items(), counts };
}

const figure = (count: number): string => count.toLocaleString('en-US');

export function readingSummary({ read, rejected }: Sample['counts']): string {
  const reasons = Object.entries(rejected).map(([why, count]) => `${why} ${figure(count)}`);
  const left = reasons.length > 0 ? `; left out: ${reasons.slice(0, 5).join(', ')}` : '';
  return `${figure(read)} read${left}`;
}

function tooSmall(name: string, { counts, settings }: Sample): InputError {
  return new InputError(
    `Too few formulas in ${name}: the sample needs ${figure(demand(settings).least)} distinct ones of ${settings.minTokens} to ${settings.maxTokens} tokens, and found ${figure(counts.usable)} (${readingSummary(counts)}). Add formulas${settings.sizes ? ', or ask for smaller sizes' : ''}.`,
  );
}

/** A sample that may be smaller than was asked for, and the corpus's name for messages. */
export async function drawSample(
  source: CorpusSource,
  settings: FullSettings,
  { progress, onNotice, passOver }: DrawOptions,
): Promise<{ name: string; sample: Sample }> {
  const { name, paths, except, info, macros: macrosPath } = await locate(source, progress);
  const macros = await readMacrosFile(macrosPath);
  const skipped: string[] = [];
  const { as, fields } = 'paths' in source ? source : ({} as ReadOptions);
  const batches = findFormulas(paths, {
    as,
    fields,
    onNotice,
    progress,
    except,
    onSkipped: (why) => skipped.push(why),
  });
  const { drawn, counts } = await draw(batches, settings, parserWith(macros), passOver);
  if (counts.read === 0) throw noFormulas(name, skipped[0]);
  if (skipped.length > 0)
    onNotice?.(`Files skipped: ${skipped.length}. The first of them: ${skipped[0]}`);

  const indices = new Map<string, number>();
  const formulas = drawn.map(({ formula, macros: own }) => {
    if (own === undefined) return formula;
    if (!indices.has(own)) indices.set(own, indices.size);
    return { ...formula, macros: indices.get(own) };
  });
  const sample = {
    corpus: info,
    settings,
    counts: skipped.length > 0 ? { ...counts, skippedFiles: skipped.length } : counts,
    ...(macros !== undefined && { macros }),
    ...(indices.size > 0 && { documentMacros: [...indices.keys()] }),
    splits: split(formulas, settings),
  };
  return { name, sample };
}

/**
 * Draws disjoint train, dev and test sets, uniformly from the corpus's distinct token sequences.
 * The same formulas and seed give the same sample, in whatever order and files they come.
 */
export async function sampleCorpus(
  source: CorpusSource,
  asked: SampleSettings = {},
  progress?: Progress,
  { onNotice }: Pick<ReadOptions, 'onNotice'> = {},
): Promise<Sample> {
  const settings = withDefaults(asked);
  const { name, sample } = await drawSample(source, settings, { progress, onNotice });
  if (sample.counts.usable < demand(settings).least) throw tooSmall(name, sample);
  return sample;
}
