// The flags that name a library, and the library that they name.
import { existsSync } from 'node:fs';
import { InputError } from '@mathlens/core/errors';
import { libraryFormats } from '@mathlens/corpus/formats';
import type { LibrarySettings, LibraryWithFiles, PassedOver } from '@mathlens/premises/data';
import { Option, type Command } from 'commander';
import { asOption } from '../options/format.ts';
import { stderrProgress } from '../printing.ts';

export interface LibraryFlags extends LibrarySettings {
  library: string[];
  lenient?: boolean;
  listPassedOver?: boolean;
}

/** For a flag that takes a list with commas, and may be repeated. */
const names = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').flatMap((name) => name.trim() || []),
];

/** Adds the flags that say how a library is read. */
export function withReadingOptions(command: Command): Command {
  return command
    .addOption(asOption(libraryFormats))
    .option(
      '--macros <path>',
      'a LaTeX file with the definitions that the statements use, or the preset proofwiki',
    )
    .option('--ordered', 'the rows of the table stand in reading order, as LaTeX always does')
    .option('--environments <names>', 'further LaTeX environments that are statements', names)
    .option('--kinds <names>', 'keep only statements of these kinds, as in theorem,lemma', names)
    .option('--exclude <names>', 'files or folders of the library to leave out', names)
    .addOption(
      new Option('--preset <name>', "read LaTeX by a benchmark's rules").choices(['naturalproofs']),
    )
    .option('--lenient', 'only warn of faults such as a missing file or an unknown premise')
    .option(
      '--list-passed-over',
      'list all that was passed over, and not only the first of a kind',
    );
}

/** Those of the flags that `readLibrary` takes. */
export function settingsOf(flags: LibrarySettings): LibrarySettings {
  const { as, macros, ordered, environments, kinds, exclude, preset } = flags;
  return { as, macros, ordered, environments, kinds, exclude, preset };
}

/** Counts each kind, and shows the first few. */
function printPassedOver(all: readonly PassedOver[], listsAll = false): void {
  const groups = new Map<string, PassedOver[]>();
  for (const one of all) {
    if (!groups.has(one.reason)) groups.set(one.reason, []);
    groups.get(one.reason)!.push(one);
  }
  const shown = listsAll ? Infinity : 3;
  const lines = [...groups].flatMap(([reason, group]) => [
    `Passed over ${reason}: ${group.length}`,
    ...group.slice(0, shown).map(({ place, detail }) => `  ${place}${detail ? `: ${detail}` : ''}`),
  ]);
  if ([...groups.values()].some((group) => group.length > shown))
    lines.push('--list-passed-over lists them all.');
  if (lines.length > 0) console.error(lines.join('\n'));
}

export async function libraryOf(flags: LibraryFlags): Promise<LibraryWithFiles> {
  const { readLibrary, readPsProofWikiLibrary, sampleLibraryPath, stacksFiles } =
    await import('@mathlens/premises/data');
  const { library: given, as, lenient, listPassedOver } = flags;
  const settings = settingsOf(flags);
  const isName = (path: string): boolean =>
    ['sample-library', 'ps-proofwiki', 'stacks'].includes(path) && !existsSync(path);
  if (as && given.some(isName)) {
    throw new InputError('--as goes with your own files, and not with a library that has a name.');
  }
  if (given.some((path) => path === 'ps-proofwiki' && isName(path))) {
    if (given.length > 1)
      throw new InputError('ps-proofwiki cannot be joined with other files. Name it alone.');
    const [flag] = Object.entries(settings).find(([, value]) => value !== undefined) ?? [];
    if (flag)
      throw new InputError(`ps-proofwiki is read as it was published. Leave out --${flag}.`);
    return { ...(await readPsProofWikiLibrary(stderrProgress())), files: [] };
  }
  const paths = [];
  for (const path of given) {
    if (!isName(path)) paths.push(path);
    else
      paths.push(
        ...(path === 'stacks' ? await stacksFiles(stderrProgress()) : [sampleLibraryPath]),
      );
  }
  const faults: string[] = [];
  const passedOver: PassedOver[] = [];
  const library = await readLibrary(paths, {
    ...settings,
    onFault: lenient ? (message) => faults.push(message) : undefined,
    onPassedOver: (one) => passedOver.push(one),
  });
  const shown = listPassedOver ? faults.length : 10;
  for (const fault of faults.slice(0, shown)) console.error(`Passed over: ${fault}`);
  if (faults.length > shown) console.error(`Passed over ${faults.length - shown} more.`);
  printPassedOver(passedOver, listPassedOver);
  return library;
}
