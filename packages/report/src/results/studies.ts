// What results.json says about its controls and extra probes, so that the report can show a study
// that it has never heard of. The studies themselves are in `@mathlens/experiment`.
import type { Table } from '../html/table.ts';

/** A claim, and the figures that bear it out. */
export type Finding = [claim: string, evidence: string];

/** The words for one study, which are the same for all models. */
export interface StudyWords {
  name: string;
  kind: 'control' | 'extraProbe';
  /** Its name in tables and notices. */
  label?: string;
  /** Whole sentences that tell the reader what was measured. */
  explanation?: string;
  /** For a control that a model should beat: what the findings call it, as in "It beats …". */
  rival?: string;
}

/** A row of the table of other probes. A score that could not be computed is `null`. */
export interface ProbeRow {
  probe: string;
  scores: Record<string, number | null>;
}

export interface StudyTable extends Table {
  caption: string;
  /** The name of the file that holds the `records` of all models. */
  csv: string;
  /** The table's content in full precision. */
  records: object[];
}

/** What the report shows of one study for one model. */
export interface StudyView {
  name: string;
  rows?: ProbeRow[];
  table?: StudyTable;
  /** A sentence that the findings add to the model's margins. */
  remark?: string;
  /** Says why the study did not run on the model. */
  notice?: string;
  /** It is among the findings if the model is the best on dev. */
  finding?: Finding;
  /** Puts `finding` among them whichever model is the best. */
  ofEveryModel?: true;
  /** The figures that `mathlens compare` holds to its tolerance, by name. Higher must be better. */
  compared?: Record<string, number | null>;
}
