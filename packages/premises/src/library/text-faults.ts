import { InputError } from '@mathlens/core/errors';
import { mathSpans } from '@mathlens/latex';
import { expandTemplates } from './wiki.ts';

/** What JSON makes of `\frac`, `\beta`, `\to` and `\rho` when the backslash is not doubled. */
const swallowed = /[\b\f][a-z]+|\t(?:imes|heta|au|o|an|ext)\b|\r(?:ho|ight\w*|angle)\b/;

/** What is wrong with the text, if anything, worded to follow "The conjecture" in a message. */
export function textFault(text: string): string | undefined {
  const expanded = expandTemplates(text);
  let fault: string | undefined;
  const spans = mathSpans(expanded, {
    onUnclosed: (position, delimiter) => {
      const excerpt = expanded.slice(position, position + 30).replace(/\s+/g, ' ');
      const money = delimiter === '$' ? ', or write \\$ for a dollar sign' : '';
      fault ??= `has an unclosed ${delimiter} at or before "${excerpt}". Close the formula${money}.`;
    },
  });
  for (const { latex } of spans) {
    const command = swallowed.exec(latex)?.[0];
    if (!command) continue;
    fault ??= `has a control character where ${JSON.stringify(command).slice(1, -1)} was meant. In JSON, double each backslash.`;
  }
  return fault;
}

/** A text that somebody asks about, as a library would hold it. */
export function checkedText(written: string, role: 'conjecture' | 'premise'): string {
  const text = written.normalize('NFC').trim();
  if (!text)
    throw new InputError(`The ${role} is empty. Give its text, with formulas between dollars.`);
  const fault = textFault(text);
  if (fault) throw new InputError(`The ${role} ${fault}`);
  return text;
}
