// What the page, the JSON API and the MCP server answer with.
import { InputError } from '@mathlens/core/errors';
import type { Macros, OperatorTree } from '@mathlens/latex';
import { libraryMacros, type LibraryMacros, type PremiseIndex } from '@mathlens/premises/finder';

/** With none of these, formulas are still parsed. */
export interface Tools {
  probe?: {
    /** Such as the model and the layer. */
    name: string;
    read(tree: OperatorTree): Promise<{ heads: number[]; distances: number[] }>;
  };
  index?: PremiseIndex;
  macros?: Macros;
}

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
