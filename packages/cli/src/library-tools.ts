// The flags that `serve` and `mcp` share, and what they load.
import type { Tools } from '@mathlens/report/serve';
import type { Command } from 'commander';
import { loadMacros } from './latex-arguments.ts';

export interface LibraryToolFlags {
  index?: string;
  macros?: string;
}

export function withLibraryTools(command: Command): Command {
  return command
    .option('--index <folder>', 'a folder that "premises train" wrote')
    .option('--macros <path>', "macro definitions for formulas on their own, beside the library's");
}

export async function libraryTools({ index, macros }: LibraryToolFlags): Promise<Tools> {
  const { readIndex } = await import('@mathlens/premises/finder');
  return {
    macros: await loadMacros(await import('@mathlens/latex'), macros),
    index: index === undefined ? undefined : await readIndex(index),
  };
}
