// The flags that `serve` and `mcp` share, and what they load.
import { InputError } from '@mathlens/core/errors';
import type { WatchOptions } from '@mathlens/premises/finder';
import type { Tools } from '@mathlens/report/serve';
import type { Command } from 'commander';
import { loadMacros } from './options/latex-arguments.ts';
import { rerankingOf, withRerankOptions, type RerankFlags } from './premises/rerank-options.ts';

export interface LibraryToolFlags extends RerankFlags {
  index?: string;
  watch?: boolean;
  macros?: string;
}

export function withLibraryTools(command: Command): Command {
  command
    .option('--index <folder>', 'a folder that "premises train" wrote')
    .option('--watch', "let each save of the library's files count at once")
    .option('--macros <path>', "macro definitions for formulas on their own, beside the library's");
  return withRerankOptions(command);
}

const reporting: WatchOptions = {
  onRefresh({ index, added, changed, removed, notice }, passedOver) {
    for (const fault of passedOver.slice(0, 3)) console.error(`Passed over: ${fault}`);
    if (passedOver.length > 3) console.error(`Passed over ${passedOver.length - 3} more.`);
    const counts = `Added: ${added.length}. Changed: ${changed.length}. Removed: ${removed.length}.`;
    console.error(`Statements: ${index.statements.length}. ${counts}`);
    if (notice) console.error(notice);
  },
  onFault: (message) => console.error(`${message}\nUntil that is mended, edits do not count.`),
};

export async function libraryTools(flags: LibraryToolFlags): Promise<Tools> {
  if (flags.watch && flags.index === undefined)
    throw new InputError("--watch follows the files of an index's library. Give --index too.");
  if (flags.rerank !== undefined && flags.index === undefined)
    throw new InputError("--rerank reorders an index's suggestions. Give --index too.");
  const rerank = await rerankingOf(flags);
  const macros = await loadMacros(await import('@mathlens/latex'), flags.macros);
  if (flags.index === undefined) return { macros };
  const { readIndex, watchIndex } = await import('@mathlens/premises/finder');
  const index = await readIndex(flags.index);
  if (flags.watch) return { macros, rerank, watched: await watchIndex(index, reporting) };
  return { macros, rerank, index };
}
