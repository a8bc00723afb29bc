// Turns any texts into the vectors of a stored Siamese model.
import type { EngineOptions } from '@mathlens/compute';
import { tokenizeStatement } from '../../library/tokens.ts';
import type { BatchLayout } from '../batch-layout.ts';
import { compileEncoder, type StatementEncoder } from '../siamese-scorer.ts';
import { statementEncoder, type Encoded } from '../streams.ts';
import type { StoredSiamese } from './model-file.ts';
import type { Coverage } from './trained-model.ts';

export interface EncodedText {
  vector: Float32Array;
  coverage: Coverage;
}

export interface TextEncoder {
  encode(texts: readonly string[]): Promise<Map<string, EncodedText>>;
  release(): Promise<void>;
}

/** Few rows, since a batch costs the same however full it is, and most questions are small. */
function layoutOf(streamCount: number, length: number): BatchLayout {
  const bucket = { rows: 8, length };
  const streams = Array.from({ length: streamCount }, () => [bucket]);
  return { streams, lstm: bucket, statements: 4 * bucket.rows };
}

/** Rows double in length as texts need it, so that a generous `maxTokens` costs nothing. */
function rowLength(statements: readonly Encoded[], maxTokens: number): number {
  const longest = statements.reduce((most, { length }) => Math.max(most, length), 64);
  return Math.min(maxTokens, 2 ** Math.ceil(Math.log2(longest)));
}

function coverageOf(tokens: number, { length, segments }: Encoded): Coverage {
  if (tokens === 0) return { tokens, read: 0, unknown: 0 };
  const unknown = segments.flatMap(({ ids }) => ids).filter((id) => id === 0).length;
  return { tokens, read: length, unknown };
}

/** Most libraries fit, in some megabytes. */
const mostKept = 20_000;

export function textEncoder(stored: StoredSiamese, options: EngineOptions): TextEncoder {
  const { architecture, vocabularies, maxTokens, weights } = stored;
  const idsOf = statementEncoder(architecture.streams, vocabularies, maxTokens);
  const encoders = new Map<number, Promise<StatementEncoder>>();
  const recent = new Map<string, EncodedText>();

  async function vectorsOf(statements: readonly Encoded[]): Promise<Float32Array[]> {
    const length = rowLength(statements, maxTokens);
    if (!encoders.has(length)) {
      const layout = layoutOf(architecture.streams.length, length);
      encoders.set(length, compileEncoder({ ...architecture, layout }, options));
    }
    return (await encoders.get(length)!).vectors(weights, statements);
  }

  return {
    async encode(texts) {
      if (recent.size > mostKept) recent.clear();
      const known = texts.filter((text) => recent.has(text));
      const found = new Map(known.map((text) => [text, recent.get(text)!]));
      const missing = [...new Set(texts)].filter((text) => !found.has(text));
      if (missing.length === 0) return found;
      // As in training, a library's own macros are not written out: each is a token of its own.
      const tokens = missing.map(tokenizeStatement);
      const statements = tokens.map(idsOf);
      const vectors = await vectorsOf(statements);
      missing.forEach((text, at) => {
        const coverage = coverageOf(tokens[at]!.length, statements[at]!);
        const encoded = { vector: vectors[at]!, coverage };
        found.set(text, encoded);
        recent.set(text, encoded);
      });
      return found;
    },
    async release() {
      for (const encoder of encoders.values()) await (await encoder).release();
    },
  };
}
