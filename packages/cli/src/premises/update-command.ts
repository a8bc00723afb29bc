import { existsSync } from 'node:fs';
import { InputError } from '@mathlens/core/errors';
import type { PremiseIndex } from '@mathlens/premises/finder';
import type { Command } from 'commander';
import { stderrProgress } from '../printing.ts';
import { libraryOf, settingsOf, withReadingOptions, type LibraryFlags } from './library-options.ts';

const help = `
Reads the library again, as "premises train" read it, and counts its new and edited statements at once.
The ranker is not fitted again. Flags that are given replace the stored ones, for later updates too.

Examples:
  mathlens premises update --index my-index
  mathlens premises update --index my-index --library moved/main.tex`;

type UpdateFlags = Partial<LibraryFlags> & { index: string };

/** The flags that the index was made with, and over them those that are given now. */
function libraryFlags({ space: { origin } }: PremiseIndex, flags: UpdateFlags): LibraryFlags {
  const library = flags.library ?? origin?.paths;
  if (!library) {
    throw new InputError(
      `${flags.index} does not say where its library lies. Name it with --library.`,
    );
  }
  const lost = flags.library ? undefined : library.find((path) => !existsSync(path));
  if (lost) {
    throw new InputError(
      `${flags.index} was made from ${lost}, which is no longer there. Name the library with --library.`,
    );
  }
  const given = Object.entries(settingsOf(flags)).filter(([, value]) => value !== undefined);
  return {
    ...origin?.settings,
    ...Object.fromEntries(given),
    library,
    lenient: flags.lenient ?? origin?.lenient,
    listPassedOver: flags.listPassedOver,
  };
}

function counted(label: string, ids: readonly string[]): string {
  if (!ids.length) return `${label}: 0.`;
  const more = ids.length > 3 ? ', …' : '';
  return `${label}: ${ids.length} (${ids.slice(0, 3).join(', ')}${more}).`;
}

async function update(flags: UpdateFlags): Promise<void> {
  const [{ readIndex, updateIndex, writeIndex }] = await Promise.all([
    import('@mathlens/premises/finder'),
    // Loaded side by side, which is quicker than one after the other.
    import('@mathlens/premises/data'),
  ]);
  const old = await readIndex(flags.index);
  const library = await libraryOf(libraryFlags(old, flags));
  const { index, added, changed, removed, notice } = await updateIndex(
    old,
    library,
    stderrProgress(),
  );
  await writeIndex(flags.index, index);
  const counts = [
    counted('Added', added),
    counted('Changed', changed),
    counted('Removed', removed),
  ];
  console.error(`Statements: ${index.statements.length}. ${counts.join(' ')}`);
  if (notice) console.error(notice);
}

export function addUpdateCommand(premises: Command): void {
  const command = premises
    .command('update')
    .description('Bring an index up to date with its library, without training again')
    .requiredOption('--index <folder>', 'a folder that "premises train" wrote')
    .option('--library <path...>', 'where the library lies now (default: where it was)');
  withReadingOptions(command).addHelpText('after', help).action(update);
}
