// The untrained twin has the model's architecture and tokenizer, and random weights.
import type { Tally } from '@mathlens/probe';
import type { ControlStudy, StudyTask, Subject } from './study.ts';

export const kind = 'control';
export const order = 20;
export const task: StudyTask = {
  name: 'scores',
  description: 'Score each test formula',
  onTwin: true,
};

export async function run(twin: Subject): Promise<{ tally: Tally }> {
  return { tally: await twin.score() };
}

export const words: ControlStudy['words'] = () => ({
  label: 'same model, untrained',
  explanation: 'Its architecture and tokenizer with random weights, at its own best layer.',
  rival: 'the same model untrained',
});
