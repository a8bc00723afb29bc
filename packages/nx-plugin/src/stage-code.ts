import type { Stage, Task } from '@mathlens/experiment/task';

/** Entries are whole packages, or files under `packages/`. */
export interface StageCode {
  /** Any edit to these reruns the task. */
  files: string[];
  /** What a training task borrows from `latex`. A comment there reruns nothing. */
  borrowed?: 'latex' | 'latex/src/distances.ts';
  /** Libraries that it does not run, but whose versions it writes down. */
  recorded?: string[];
}

const storage = 'compute/src/{files,random,stored}.ts';

/** All of `premises` but the neural models. */
const premiseCode = ['premises/src/*.ts', storage, 'nx-plugin/src/stages/premise-files.ts'];

/** The rest of `encoder` reaches a probe through the keys in its manifest. */
const probeCode: StageCode = {
  files: ['probe', 'compute', 'encoder/src/{store,encoder}.ts', 'nx-plugin/src/stages/examples.ts'],
  borrowed: 'latex/src/distances.ts',
};

const stageCode: Record<Stage, StageCode> = {
  // A formula that does not parse is not drawn.
  sample: { files: ['corpus', 'latex', storage] },
  parse: { files: ['corpus', 'latex', storage, 'nx-plugin/src/formula-input.ts'] },
  embed: { files: ['encoder', 'compute'] },
  probe: { ...probeCode, files: [...probeCode.files, 'nx-plugin/src/stages/readings.ts'] },
  choose: { files: ['probe/src/best-layer.ts', 'encoder/src/model.ts', storage] },
  examine: probeCode,
  drop: { files: [] },
  pairs: { files: [...premiseCode, 'latex', 'corpus'] },
  tokenize: { files: [...premiseCode, 'latex'] },
  train: { files: [...premiseCode, 'nx-plugin/src/stages/train-method.ts'], borrowed: 'latex' },
  evaluate: { files: [...premiseCode, 'latex'] },
  // It scores the chain baseline, and draws the intervals.
  aggregate: {
    files: [
      'report',
      'probe/src/{best-layer,bootstrap,breakdowns,metrics,tally,trees}.ts',
      'encoder/src/model.ts',
      'latex/src/distances.ts',
      storage,
      'nx-plugin/src/stages/{premise-files,probing-results,versions}.ts',
      'nx-plugin/package.json',
    ],
    recorded: ['onnxruntime-node', '@tensorflow/tfjs'],
  },
  report: {
    files: ['report', 'probe/src/{bootstrap,breakdowns}.ts', 'latex', storage],
  },
};

/** The code that decides a task's outputs. A test holds this against what each stage imports. */
export function codeOf(task: Task): StageCode {
  const own = `nx-plugin/src/stages/{${task.stage},files}.ts`;
  if (task.stage !== 'train' || !('training' in task.settings))
    return { ...stageCode[task.stage], files: [...stageCode[task.stage].files, own] };
  return {
    files: [
      'premises/src/neural/*.ts',
      'premises/src/{metrics,task,topics}.ts',
      'compute',
      'nx-plugin/src/stages/{premise-files,train-neural}.ts',
      own,
      ...('encoder' in task.settings ? ['encoder'] : []),
    ],
  };
}
