// What an index remembers of how its library was read.
import type { LibraryFormat } from '@mathlens/corpus/formats';

/** Plain JSON, so that an index can store it and read its sources again. */
export interface LibrarySettings {
  /** The format of every file, whatever its extension. */
  as?: LibraryFormat;
  /** A LaTeX file with the definitions that the statements use, or `proofwiki`. */
  macros?: string;
  /** The rows of the tables stand in reading order. LaTeX always does. */
  ordered?: boolean;
  /** Further environments that are statements. */
  environments?: readonly string[];
  /** Keep only the statements of these kinds. */
  kinds?: readonly string[];
  /** Files and folders to leave out, each by its name or by the end of its path. */
  exclude?: readonly string[];
  /** Take statements and premises from LaTeX by a benchmark's rules. */
  preset?: 'naturalproofs';
}

/** What it takes to read a library again. Its paths are absolute. */
export interface LibraryOrigin {
  paths: string[];
  settings: LibrarySettings;
  /** Whether faults were only reported. */
  lenient: boolean;
  /** Those that were read the last time. */
  files: string[];
}
