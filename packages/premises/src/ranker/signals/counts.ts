import { zeros } from '../arrays.ts';
import { defineSignal } from '../signal.ts';

/** A table of ln(1 + count), which is quicker than a logarithm for each statement. */
const logs = Float32Array.from({ length: 4096 }, (_, count) => Math.log1p(count));

/** How often the statement is cited, and how much it cites. */
export const counts = defineSignal({
  columns: { logTimesCited: 1, premiseCount: 0 },
  orderedWeights: { logTimesCited: 0.35 },
  prepare({ graph: { timesCited, premiseCounts } }) {
    const logTimesCited = zeros(timesCited.length);
    for (let at = 0; at < timesCited.length; at++)
      logTimesCited[at] = logs[Math.min(timesCited[at]! | 0, logs.length - 1)]!;
    return { logTimesCited, premiseCount: premiseCounts };
  },
});
