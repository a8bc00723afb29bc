// How a library is read, and what the reading gives.
import type { LibraryFormat } from '@mathlens/corpus/formats';
import type { Library } from './task.ts';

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

/** Something in the sources that the library does without. */
export interface PassedOver {
  /** The same for all of a kind, and worded to be counted, as in "references to no label". */
  reason: string;
  /** A file, or a file and a line. */
  place: string;
  detail?: string;
}

export interface LibraryOptions extends LibrarySettings {
  /**
   * With this, a fault is reported here instead of thrown. In a table that is an empty text, an
   * unclosed formula or a premise that cannot be used: the statement or the citation is left out,
   * and the formula is read as prose. In LaTeX it is a missing file, an include cycle, or an
   * unclosed statement or proof.
   */
  onFault?: (message: string) => void;
  /** Told of all else that cannot be used, which never stops the reading. */
  onPassedOver?: (passedOver: PassedOver) => void;
}

export interface LibraryWithFiles extends Library {
  /** The absolute paths of the files that were read. */
  files: string[];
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
