// The embedding layer shows what a probe finds before any block has seen the context.
import type { Tally } from '@mathlens/probe';
import type { ControlStudy, SharedTask, Subject } from './study.ts';

export const kind = 'control';
export const order = 30;
export const task: SharedTask = { shared: true, needs: ['embeddingLayer'] };
export const layer = 0;

export async function run(subject: Subject): Promise<{ tally: Tally }> {
  return { tally: await subject.score({ layer }) };
}

export const words: ControlStudy['words'] = () => ({
  label: 'embedding layer',
  explanation: 'Layer 0, which knows each token and its position, but no context.',
  rival: 'its embedding layer',
});
