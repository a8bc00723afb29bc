// How a library is read, and what the reading gives.
import type { LibrarySettings } from './settings.ts';
import type { Library } from './task.ts';

export type { LibrarySettings };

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
