// Renaming the variables keeps a formula's tree, so a probe that reads structure keeps its score.
import type { Tally } from '@mathlens/probe';
import type { ControlStudy, SharedTask, Subject } from './study.ts';

export const kind = 'control';
export const order = 40;
export const task: SharedTask = { shared: true, needs: ['renamed'] };

export async function run(subject: Subject): Promise<{ tally: Tally }> {
  return { tally: await subject.score({ renamed: true }) };
}

const count = (value: number): string => value.toLocaleString('en-US');

export const words: ControlStudy['words'] = ({ renamed = 0, sizes }) => ({
  label: 'variables renamed',
  explanation: `The same probes on the test formulas with other letters, which changes ${count(renamed)} of ${count(sizes.test)}. A small margin is good here.`,
});

export const show: ControlStudy['show'] = ({ margin: { uuas } }) => {
  if (!uuas) return {};
  const change = uuas.value < 0 ? 'gains' : 'loses';
  const points = (100 * Math.abs(uuas.value)).toFixed(1);
  const noise = uuas.low <= 0 && uuas.high >= 0 ? ', which may be chance' : '';
  return { remark: `With other letters for the variables it ${change} ${points} points${noise}.` };
};
