// What a study's file exports. A study is a control or an extra probe of a model's best layer.
//
// Planning and the command line load every study, so a study imports only types at its top, and
// anything heavy with `await import()`. Only what `run` reaches is in the cache key of its tasks.
import type { EngineOptions } from '@mathlens/compute/engines';
import type { TokenTree } from '@mathlens/corpus';
import type { Formula, ModelSource } from '@mathlens/encoder';
import type { Example, Probe, ProbeRun, Splits, Tally, TrainOptions } from '@mathlens/probe';
import type {
  Control,
  ProbeRow,
  ProbingResults,
  StudyTable,
  StudyView,
  StudyWords,
} from '@mathlens/report/results';
import type { z } from 'zod';
import type { ProbedSource } from '../plan/model-location.ts';

/** What a task must be given, or leaves behind, besides the best layer's vectors and probes. */
export type Need =
  /** The probes of layer 0, which are then trained even if the experiment leaves that layer out. */
  | 'embeddingLayer'
  /** The vectors of the test formulas with other letters for their variables. */
  | 'renamed'
  /** The model itself, as `source`. A file of activations goes without such a study. */
  | 'model'
  /** The experiment's probe settings. The estimate counts one more probe. */
  | 'training'
  /** The file `probes/MODEL/best-layer/TASK.safetensors`. */
  | 'savedProbe';

/** The best layer on the test formulas, unless one of these is given. */
export interface Condition {
  layer?: 0;
  renamed?: true;
}

/** A model at its best layer, as `run` is handed it. */
export interface Subject {
  layer: number;
  /** A study that trains uses the first. */
  seeds: number[];
  trees: Splits<TokenTree>;
  engine: EngineOptions;
  /** For a study that needs the `model` itself. It names the revision that was embedded. */
  source: ModelSource;
  /** What the model was given for each of `trees`. */
  formulas(): Promise<Splits<Formula>>;
  /** The layer's vectors with the gold trees or with others, for the formulas that have vectors. */
  examples(trees?: Splits<Pick<TokenTree, 'heads'>>): Promise<Splits>;
  /** Every test formula. One that the model could not read has no vectors. */
  testExamples(condition?: Condition): Promise<Example[]>;
  /** The distance probe of each seed. */
  probes(condition?: Condition): Promise<Probe[]>;
  /** How probes do on each of the `testExamples`, or on a changed copy of them. */
  tally(probes: Probe[], test: readonly Example[]): Promise<Tally>;
  /** The tally of `probes` on `testExamples`. */
  score(condition?: Condition): Promise<Tally>;
  /** The options for `trainProbes`, with the first seed. */
  training(): TrainOptions;
  save(probe: Probe): Promise<void>;
  /** Reports the share of some work that is done. The model's name follows `doing`. */
  progress(doing: string): (share: number) => void;
}

/** It has a name of its own, by which the declarations of a study can refer to it. */
export type Zod = Omit<typeof z, 'z'>;

/** A study's key in experiment files, and its flag of `mathlens probe`. It is off by default. */
export interface StudyOption {
  /** Such as `--depth`. A `<list>` is read as whole numbers, and any other value as one. */
  flag: string;
  help: string;
  /** Zod is handed in, because loading it would slow down the start of every command. */
  schema(zod: Zod): z.ZodType;
}

/** The task `examine-MODEL_NAME` that calls a study's `run`. */
export interface StudyTask {
  /** By default the file's name. */
  name?: string;
  /** It is followed by "at the best layer of MODEL". */
  description: string;
  needs?: Need[];
  /** Runs on the model's untrained twin, at the twin's own best layer. */
  onTwin?: true;
  /** A control that runs on the model and on its twin, so that their margins stand side by side. */
  alsoOnTwin?: true;
}

/** A quick control may run in the task that scores the model itself, `examine-MODEL_controls`. */
export interface SharedTask {
  shared: true;
  needs?: Need[];
}

type Shown = Pick<StudyView, 'finding' | 'ofEveryModel' | 'notice' | 'compared'>;

interface AnyStudy {
  /** The report lists the studies of a kind from the lowest `order` on. */
  order: number;
}

/** A condition whose scores are set beside the model's, with a paired margin. */
export interface ControlStudy extends AnyStudy {
  kind: 'control';
  /** Gives it a key under `extraControls`. With none, it runs whenever `controls` is on. */
  option?: StudyOption;
  task?: StudyTask | SharedTask;
  /** One that trains a probe returns its `run` too, so that the report can tell if it was cut short. */
  run?(subject: Subject, value: unknown): Promise<{ tally: Tally; run?: ProbeRun }>;
  /** In place of `task` and `run`, for a control that needs no model. `own` is the model's tally. */
  baseline?(test: readonly TokenTree[], own: Tally): Promise<Tally>;
  /** The layer that the report gives for it, if that is not the best one. */
  layer?: number;
  words(
    sample: ProbingResults['sample'],
  ): Required<Pick<StudyWords, 'label'>> & Pick<StudyWords, 'explanation' | 'rival'>;
  show?(control: Control, model: string): Shown & Pick<StudyView, 'remark'>;
}

interface AnyExtraProbe extends AnyStudy {
  kind: 'extraProbe';
  /** Its key is under `extraProbes`. */
  option: StudyOption;
  task: StudyTask;
  /** Makes several tasks of the key's value. Each `run` gets one `value`, and `show` all results. */
  variants?(value: unknown): { name: string; value: unknown }[];
  /** For the estimate: further probes that it trains, and how often it takes the test set's loss. */
  cost?: { probes: number; losses: number };
  /** Why it cannot run on a model, in whole sentences. The user is told before any work begins. */
  obstacle?(source: ProbedSource, value: unknown): Promise<string | undefined>;
  /** `value` is that of the study's key. The result goes into results.json as it is. */
  run(subject: Subject, value: unknown): Promise<object>;
  words?(sample: ProbingResults['sample']): Pick<StudyWords, 'label' | 'explanation'>;
}

/** Adds rows to the table of other probes, and to extra-probes.csv. */
interface StudyWithRows extends AnyExtraProbe {
  csv?: undefined;
  /** The headings of the scores in its rows, besides `uuas` and `dspr`. */
  columns?: Record<string, string>;
  show(found: unknown, model: string): Shown & { rows: ProbeRow[] };
}

/** Has a table and a CSV file of its own. */
interface StudyWithTable extends AnyExtraProbe {
  csv: `${string}.csv`;
  columns?: undefined;
  show(found: unknown, model: string): Shown & { table?: Omit<StudyTable, 'csv'> };
}

export type ExtraProbeStudy = StudyWithRows | StudyWithTable;
export type Study = ControlStudy | ExtraProbeStudy;
