// Records what a document defines: commands, environments and kinds of statements.
import { setSwitch } from './conditionals.ts';
import { readBox, readCommand, readEnvironment } from './definitions.ts';
import { saysProof } from '../kinds.ts';
import type { Handler, Reading } from './reading.ts';
import { readGroup, readOption } from '../syntax.ts';
import { readTheorems } from './theorems.ts';
import { handmadeTheorem, hidesContent, isBuiltIn, wrapsStructure } from './wrappers.ts';

function addWrapper(reading: Reading, name: string): void {
  reading.wrappers.add(name);
  reading.pattern = undefined;
  // A macro may use one that is defined after it.
  for (const other of reading.commands.values()) {
    if (other.isCopy || reading.wrappers.has(other.name)) continue;
    if (!other.body.includes(`\\${name}`)) continue;
    if (wrapsStructure(other, reading.wrappers)) addWrapper(reading, other.name);
  }
}

export const defineCommand: Handler = (reading, input, definer, start) => {
  const command = readCommand(input, definer, start);
  if (!command || isBuiltIn(command.name)) return;
  const { name, body, source } = command;
  if (definer === 'let' && /^if./.test(name) && /^\\if(?:true|false)$/.test(body))
    return setSwitch(reading, name.slice(2), body === '\\iftrue');
  if (/^provide/i.test(definer) && reading.commands.has(name)) return;
  // A package's inner workings are neither notation nor the author's wrappers.
  const isInternal =
    /\.(?:sty|cls)$/.test(input.file.path) && /\\\w*@|^\W |^\w*@/.test(`${name} ${body}`);
  if (isInternal && !body.includes('theorem') && name !== 'input@path') return;
  const meaning = (definer === 'let' && reading.commands.get(body.slice(1))) || command;
  const wraps = wrapsStructure(meaning, reading.wrappers);
  const isWord = /^[A-Za-z@]+$/.test(name);
  reading.wrappers.delete(name);
  if (isWord)
    reading.commands.set(name, {
      ...meaning,
      name,
      isCopy: meaning === command && definer === 'let',
    });
  if (wraps && isWord) addWrapper(reading, name);
  if (source && (isWord || !wraps)) reading.definitions.push({ source, offset: reading.length });
};

export const defineEnvironment: Handler = (reading, input, definer) => {
  const environment = readEnvironment(input, definer);
  if (!environment || environment.name === 'document') return;
  const { name } = environment;
  reading.pattern = undefined;
  if (hidesContent(environment)) return void reading.hidden.add(name);
  reading.environments.set(name, environment);
  const theorem = handmadeTheorem(environment);
  if (theorem) reading.theorems.set(name, theorem);
};

export const defineBox: Handler = (reading, input, definer) => {
  const box = readBox(input, definer);
  if (!box) return;
  const theorem = handmadeTheorem(box);
  const labelPrefix = /\blabel\s*=\s*\{?([^#,{}]*)#/.exec(box.opening)?.[1];
  if (theorem) reading.theorems.set(box.name, { ...theorem, labelPrefix });
  else if (saysProof(box.opening)) reading.theorems.set(box.name, { kind: 'proof' });
};

export const declareTheorem: Handler = (reading, input, declarer) => {
  for (const [name, theorem] of readTheorems(input, declarer)) reading.theorems.set(name, theorem);
};

export const hideEnvironment: Handler = (reading, input, command) => {
  readOption(input);
  const name = readGroup(input)?.trim();
  if (!name) return;
  if (command.startsWith('include')) reading.hidden.delete(name);
  else reading.hidden.add(name);
  reading.pattern = undefined;
};

export const declareExternal: Handler = (reading, input) => {
  const [prefix = '', , name] = [readOption(input), readOption(input), readGroup(input)];
  if (name) reading.externals.push({ prefix, name });
};
