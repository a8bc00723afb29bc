// Statements as a sentence encoder's vectors. The encoder's code is loaded only when it is needed.
import { resolve } from 'node:path';
import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import type { ModelInfo, ModelSource } from '@mathlens/encoder/model';
import type { SentenceEncoder } from '@mathlens/encoder/sentences';
import { withMacrosExpanded } from '../library/macros.ts';
import type { Embeddings, Library, Statement } from '../library/task.ts';
import { piecesOf } from '../library/tokens.ts';

/** The model that an index was trained with. A hub's model is pinned to its commit. */
export interface EncoderRecord {
  source: ModelSource;
  revision: string;
}

type Texts = Pick<Library, 'macros'> & { statements: readonly Omit<Statement, 'id'>[] };

const layoutCommand =
  /\\(?:left|right|math[a-z]+|text|operatorname|nolimits|paren|map|struct|displaystyle)(?![a-zA-Z])/g;

/** Markup would use up the encoder's pieces, and a command's name is often a word that it knows. */
function plainTexts({ statements, macros }: Texts): string[] {
  const expand = withMacrosExpanded(macros);
  return statements.map(({ title = '', text }) => {
    const pieces = piecesOf(expand(text)).map(({ kind, text }) =>
      text.replace(kind === 'math' ? layoutCommand : /'{2,}|\*\*|\\(?:begin|end)\{\w+\}/g, ' '),
    );
    return [title, ...pieces]
      .join(' ')
      .replace(/[\\{}\s]+/g, ' ')
      .trim();
  });
}

async function open(
  source: ModelSource,
  options: EngineOptions & { few?: boolean; progress?: Progress },
): Promise<{ encoder: SentenceEncoder; info: ModelInfo }> {
  // First, because the tokenizers' library may import it too, and would fail with a stack trace.
  await (await import('@mathlens/compute/onnx-runtime')).loadRuntime();
  const { openCheckpoint } = await import('@mathlens/encoder/model');
  const { openSentenceEncoder } = await import('@mathlens/encoder/sentences');
  const checkpoint = await openCheckpoint(source, options.progress);
  return { encoder: await openSentenceEncoder(checkpoint, options), info: await checkpoint.info() };
}

export async function embedStatements(
  library: Texts,
  source: ModelSource,
  options: EngineOptions & { progress?: Progress } = {},
): Promise<{ embeddings: Embeddings; info: ModelInfo }> {
  const { encoder, info } = await open(source, options);
  const vectors = await encoder
    .encode(plainTexts(library), options.progress)
    .finally(encoder.release);
  return { embeddings: { width: info.width, vectors }, info };
}

function mapped<T extends object>(source: T, map: (path: string) => string): T {
  const entries = Object.entries(source).map(([key, value]) => {
    if (key === 'folder') return [key, map(value)];
    return [key, value && (key === 'base' || key === 'tokenizer') ? mapped(value, map) : value];
  });
  return Object.fromEntries(entries);
}

export function withFoldersMapped(
  record: EncoderRecord,
  map: (path: string) => string,
): EncoderRecord {
  return { ...record, source: mapped(record.source, map) };
}

export function recordOf(source: ModelSource, info: ModelInfo): EncoderRecord {
  const pinned = 'id' in source && { revision: info.adapter?.revision ?? info.revision };
  return { source: mapped({ ...source, ...pinned }, resolve), revision: info.revision };
}

/** An index's encoder stays loaded from question to question. */
const loaded = new WeakMap<EncoderRecord, Promise<SentenceEncoder>>();

async function reopen({ source, revision }: EncoderRecord): Promise<SentenceEncoder> {
  const { encoder, info } = await open(source, { few: true });
  if (info.revision === revision) return encoder;
  throw new InputError(
    `The sentence encoder ${info.name} has changed since the index was made. Put it back, or make the index again with "mathlens premises train".`,
  );
}

/** The vectors of new statements, by the model that gave an index its own. */
export async function embedFurther(
  record: EncoderRecord,
  texts: Texts,
  progress?: Progress,
): Promise<Float32Array> {
  if (!texts.statements.length) return new Float32Array(0);
  const opening = loaded.get(record) ?? reopen(record);
  loaded.set(record, opening);
  const encoder = await opening.catch((error: unknown) => {
    loaded.delete(record);
    throw error;
  });
  return encoder.encode(plainTexts(texts), progress);
}
