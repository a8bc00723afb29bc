import { InvalidArgumentError, Option } from 'commander';

/** `--as FORMAT`, for every command that reads formulas or a library. */
export function asOption(formats: readonly string[], byDefault = 'by their extensions'): Option {
  return new Option('--as <format>', `how to read the files (default: ${byDefault})`).choices(
    formats,
  );
}

/** `--fields NAMES`, for every command that reads formulas. */
export function fieldsOption(): Option {
  return new Option(
    '--fields <names>',
    'the columns or fields to read, with commas between (default: the known ones)',
  ).argParser((list, earlier: string[] = []) => {
    const names = list.split(',').flatMap((name) => name.trim() || []);
    if (names.length === 0) throw new InvalidArgumentError('Give a list such as question,reply.');
    return [...earlier, ...names];
  });
}

/** Has a reader say on standard error what it passes over. */
export const sayingOmissions = {
  onSkipped: (message: string): void => console.error(`Skipped: ${message}`),
  onNotice: (message: string): void => console.error(message),
};
