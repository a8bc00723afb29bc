import { Option } from 'commander';

/** `--force`, for every command that writes. */
export const forceOption = (): Option =>
  new Option('--force', 'replace even files that mathlens did not write');
