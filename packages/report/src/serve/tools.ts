// What the page, the JSON API and the MCP server answer with.
import { InputError } from '@mathlens/core/errors';
import type { Macros, OperatorTree } from '@mathlens/latex';
import { libraryMacros } from '@mathlens/premises/finder';
import type {
  IndexState,
  LibraryMacros,
  PremiseIndex,
  Reranking,
  WatchedIndex,
} from '@mathlens/premises/finder';

/** With none of these, formulas are still parsed. */
export interface Tools {
  probe?: {
    /** Such as the model and the layer. */
    name: string;
    read(tree: OperatorTree): Promise<{ heads: number[]; distances: number[] }>;
  };
  index?: PremiseIndex;
  /** In place of `index`: one that follows its library's files. */
  watched?: WatchedIndex;
  /** Reorders every answer's suggestions. */
  rerank?: Reranking;
  macros?: Macros;
}

/** The tools as they are for one answer. */
export type CurrentTools = Omit<Tools, 'watched'> & Partial<IndexState>;

export const currentTools = async ({ watched, ...tools }: Tools): Promise<CurrentTools> => ({
  ...tools,
  ...(await watched?.current()),
});

export const staleNotice = ({ fault }: CurrentTools): string | undefined =>
  fault && `The latest edits do not count yet, because the library cannot be read. ${fault}`;

export function indexOf({ index }: Tools): PremiseIndex {
  if (index) return index;
  throw new InputError('The server has no library. Start it with --index.');
}

/** For a formula on its own: the library's macros, if it defines any, and over them the given ones. */
export function formulaMacros(
  { index, macros }: Tools,
  which: keyof LibraryMacros = 'parsed',
): Macros | undefined {
  const definitions = index?.space.macros;
  return definitions ? new Map([...libraryMacros(definitions)[which], ...(macros ?? [])]) : macros;
}

/** In characters, but for the tokens that the page draws. */
export const limits = { formula: 2000, conjecture: 20_000, tokens: 128 } as const;
