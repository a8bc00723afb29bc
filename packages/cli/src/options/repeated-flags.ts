// Commander keeps the last value of a repeated flag, and says nothing.
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '@mathlens/core/errors';
import type { Command, Option } from 'commander';

/** A parser for a flag that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const keeps = (later: unknown, earlier: unknown): boolean =>
  isDeepStrictEqual(
    Array.isArray(later) && Array.isArray(earlier) ? later.slice(0, earlier.length) : later,
    earlier,
  );

/** `given` holds the words that last set each of the command's values. */
function watch(command: Command, option: Option, given: Map<string, string>): void {
  const [key, event] = [option.attributeName(), `option:${option.name()}`];
  let earlier: unknown;
  // A command is an event emitter, whose own listener stores the value between these two.
  (command as unknown as NodeJS.EventEmitter).prependListener(event, () => {
    earlier = command.getOptionValue(key);
  });
  command.on(event, (text?: string) => {
    const [before, words] = [given.get(key), [option.long, text].filter(Boolean).join(' ')];
    given.set(key, words);
    if (before === undefined || keeps(command.getOptionValue(key), earlier)) return;
    if (key === 'model') {
      throw new InputError(
        `${command.name()} takes one model, and got ${before} and ${words}. Run it once for each.`,
      );
    }
    console.error(`Warning: ${before} is ignored, because ${words} comes after it.`);
  });
}

/** Has a command and those under it refuse a second model, and warn of any other value that is lost. */
export function guardRepeatedFlags(command: Command): void {
  const given = new Map<string, string>();
  for (const option of command.options) watch(command, option, given);
  command.commands.forEach(guardRepeatedFlags);
}
