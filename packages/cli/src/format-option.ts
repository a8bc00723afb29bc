import { Option } from 'commander';

/** `--as FORMAT`, for every command that reads formulas or a library. */
export function asOption(formats: readonly string[], byDefault = 'by their extensions'): Option {
  return new Option('--as <format>', `how to read the files (default: ${byDefault})`).choices(
    formats,
  );
}
