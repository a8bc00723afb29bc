import type { Pruning, StoreItem } from '@mathlens/experiment';
import { Option, type Command } from 'commander';
import { checkRuntime, wholeNumber } from '../options/model.ts';
import { printLine, stderrProgress } from '../printing.ts';

function sizeOf(items: readonly StoreItem[]): string {
  const bytes = items.reduce((sum, item) => sum + item.bytes, 0);
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** A row for each model, data set or other kind of thing. */
async function printItems(items: readonly StoreItem[]): Promise<void> {
  const { tableText } = await import('@mathlens/report/aggregation');
  const keyOf = ({ kind, name }: StoreItem): string => `${kind} ${name}`;
  const rows = [...new Set(items.map(keyOf))].map((key) => {
    const group = items.filter((item) => keyOf(item) === key);
    const used = group
      .map((item) => item.used.toISOString().slice(0, 10))
      .sort()
      .at(-1)!;
    return [group[0]!.kind, group[0]!.name, String(group.length), sizeOf(group), used];
  });
  if (rows.length > 0)
    await printLine(
      tableText({ header: ['Kind', 'Of', 'Parts', 'Size', 'Last used'], labels: 2, rows }),
    );
}

async function list(): Promise<void> {
  const { cacheRoot } = await import('@mathlens/core/files');
  const items = await (await import('@mathlens/experiment')).listStore();
  await printItems(items);
  await printLine(`${sizeOf(items)} in ${cacheRoot()}`);
}

async function verify({ delete: deleting }: { delete?: boolean }): Promise<void> {
  const { verifyStore } = await import('@mathlens/experiment');
  const { shards, damaged } = await verifyStore({ deleting, progress: stderrProgress() });
  for (const path of damaged) await printLine(`${deleting ? 'Deleted' : 'Damaged'}: ${path}`);
  const mend = damaged.length > 0 ? ' A run that needs them computes them again.' : '';
  await printLine(`Shards checked: ${shards}. Damaged: ${damaged.length}.${mend}`);
  if (damaged.length > 0 && !deleting) process.exitCode = 1;
}

async function prune(pruning: Pruning): Promise<void> {
  const items = await (await import('@mathlens/experiment')).pruneStore(pruning);
  await printItems(items);
  const hint = items.length > 0 ? '' : ' "mathlens cache prune --help" says what can be deleted.';
  await printLine(`${pruning.dryRun ? 'Would delete' : 'Deleted'} ${sizeOf(items)}.${hint}`);
}

export function addCacheCommand(program: Command): void {
  const example = (line: string): string => `\nExample:\n  mathlens cache ${line}`;
  const cache = program
    .command('cache')
    .description('List, verify or prune the store of embeddings, probes and downloads')
    .hook('preAction', checkRuntime)
    .addHelpText('after', example('list'));
  cache
    .command('list', { isDefault: true })
    .description('Say what the store holds, by model')
    .addHelpText('after', example('list'))
    .action(list);
  cache
    .command('verify')
    .description('Check every shard of embeddings, and fail if one is damaged')
    .option('--delete', 'delete the damaged shards, and do not fail')
    .addHelpText('after', example('verify --delete'))
    .action(verify);
  cache
    .command('prune')
    .description('Delete what killed runs left over an hour ago, and what the options name')
    .option('--older-than <days>', 'all but data sets, if unused for this long', wholeNumber)
    .option('--model <name>', "a model's embeddings; with --older-than, only its old ones")
    .addOption(
      new Option('--all', 'everything, downloaded data sets too').conflicts(['olderThan', 'model']),
    )
    .option('--dry-run', 'only say what would go')
    .addHelpText('after', example('prune --older-than 30 --dry-run'))
    .action(prune);
}
