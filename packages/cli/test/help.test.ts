import { expect, test } from 'vitest';
import { createProgram } from '../src/program.ts';

const withinAnd = (command) => [command, ...command.commands.flatMap(withinAnd)];
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ` : '') + command.name();
const commands = withinAnd(createProgram());

test.each(commands.map((command) => [nameOf(command), command]))(
  '%s --help has an example, with flags that exist',
  (name, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const examples = help.split(/^Examples?:$/m)[1] ?? '';
    expect(examples).toContain(name);
    for (const [call] of examples.matchAll(/mathlens [^|&\n]*/g)) {
      const called = commands.findLast((one) => `${call} `.startsWith(`${nameOf(one)} `));
      const flags = ['--help', ...called.options.map(({ long }) => long)];
      expect(flags).toEqual(expect.arrayContaining(call.match(/(?<= )--[a-z-]+/g) ?? []));
    }
  },
);
