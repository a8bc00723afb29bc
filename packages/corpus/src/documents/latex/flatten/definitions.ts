// Reads the definitions of commands and environments, and fills in their arguments.
import {
  readArgument,
  readGroup,
  readOption,
  readStar,
  readUntil,
  take,
  withoutComments,
  type Cursor,
} from '../syntax.ts';

/** In braces, in brackets with a default, a star, or up to a delimiter as `\def` allows. */
type Parameter = 'mandatory' | 'star' | { fallback: string } | { until: string };

export interface Command {
  /** Without its backslash. */
  name: string;
  parameters: Parameter[];
  body: string;
  /** The definition in a form that the formula parser reads, if it has one. */
  source?: string;
  /** `\let` made it, so that it keeps its meaning when the other command gets a new one. */
  isCopy?: boolean;
}

export interface Environment {
  name: string;
  parameters: Parameter[];
  opening: string;
  closing: string;
}

export const commandDefiners = [
  '(?:new|renew|provide)(?:command|robustcmd)',
  '(?:New|Renew|Provide|Declare)DocumentCommand',
  'Declare(?:RobustCommand|MathOperator|PairedDelimiter)',
  '[gex]?def|let',
].join('|');

export const environmentDefiners =
  '(?:re)?newenvironment|(?:New|Renew|Provide|Declare)DocumentEnvironment|(?:New|Renew)Environ';

function countedParameters(cursor: Cursor): Parameter[] {
  const count = Math.min(9, Number(readOption(cursor)) || 0);
  const fallback = readOption(cursor);
  return Array.from({ length: count }, (_, at) =>
    at === 0 && fallback !== undefined ? { fallback } : 'mandatory',
  );
}

/** The argument specification of `\NewDocumentCommand`, unless it has rarer types than these. */
function specifiedParameters(specification = ''): Parameter[] | undefined {
  const cursor = { text: specification.trim(), at: 0 };
  const parameters: Parameter[] = [];
  while (cursor.at < cursor.text.length) {
    const type = take(cursor, /[+!]*([msoO])/y)?.[1];
    if (!type) return undefined;
    if (type === 'm') parameters.push('mandatory');
    else if (type === 's') parameters.push('star');
    else parameters.push({ fallback: (type === 'O' && readGroup(cursor)) || '' });
  }
  return parameters;
}

function asNewCommand({ name, parameters, body }: Command): string | undefined {
  const [first = 'mandatory', ...rest] = parameters;
  const isPlain = first !== 'star' && rest.every((parameter) => parameter === 'mandatory');
  if (!isPlain || /\\If[A-Z]/.test(body)) return undefined;
  const option = typeof first === 'object' && 'fallback' in first ? `[${first.fallback}]` : '';
  return `\\newcommand{\\${name}}[${parameters.length}]${option}{${body}}`;
}

/** Reads what follows a command of `commandDefiners`, which starts at `start`. */
export function readCommand(cursor: Cursor, definer: string, start: number): Command | undefined {
  readStar(cursor);
  const name = /^\\([A-Za-z@]+|.)$/.exec(readArgument(cursor)?.trim() ?? '')?.[1];
  if (!name) return undefined;
  let parameters: Parameter[] | undefined = [];
  if (definer === 'let') take(cursor, /=/y);
  else if (definer === 'DeclarePairedDelimiter') readArgument(cursor);
  else if (definer.includes('Document')) parameters = specifiedParameters(readGroup(cursor));
  else if (definer.endsWith('def')) {
    const written = take(cursor, /[^{}\n%]{0,80}/y)![0];
    const [, ...delimiters] = written.split(/#\d/).map((delimiter) => delimiter.trim());
    parameters = delimiters.map((until) => (until ? { until } : 'mandatory'));
  } else parameters = countedParameters(cursor);
  const body = definer.endsWith('def') ? readGroup(cursor) : readArgument(cursor);
  if (body === undefined || !parameters || name === 'csname') return undefined;
  const command = { name, parameters, body: withoutComments(body) };
  const source = /Document|robustcmd/.test(definer)
    ? asNewCommand(command)
    : withoutComments(cursor.text.slice(start, cursor.at));
  return { ...command, source };
}

/** Reads what follows `\newtcolorbox` or its kin. The box's options serve as its opening. */
export function readBox(cursor: Cursor, definer: string): Environment | undefined {
  readOption(cursor);
  const name = readGroup(cursor)?.trim();
  const parameters = definer.endsWith('Box')
    ? specifiedParameters(readGroup(cursor))
    : countedParameters(cursor);
  const opening = withoutComments(readGroup(cursor) ?? '');
  return name && parameters ? { name, parameters, opening, closing: '' } : undefined;
}

/** Reads what follows a command of `environmentDefiners`. */
export function readEnvironment(cursor: Cursor, definer: string): Environment | undefined {
  readStar(cursor);
  const name = readGroup(cursor)?.trim();
  const parameters = definer.includes('Document')
    ? specifiedParameters(readGroup(cursor))
    : countedParameters(cursor);
  const code = (): string => withoutComments(readArgument(cursor) ?? '');
  // The environ package puts the content where \BODY stands, and drops it if that is nowhere.
  const [opening = '', closing] = definer.endsWith('Environ')
    ? code().split('\\BODY')
    : [code(), code()];
  if (!name || !parameters) return undefined;
  if (closing === undefined) return { name, parameters: [], opening: '\\comment', closing: '' };
  return { name, parameters, opening, closing };
}

/** TeX takes a blank line for an argument, too. */
const endsParagraph = ({ text, at }: Cursor): boolean =>
  /^[ \t]*\n\s*\n/.test(text.slice(at, at + 80));

/** The arguments of one use. Undefined if one is missing. */
export function readValues(cursor: Cursor, parameters: readonly Parameter[]): string[] | undefined {
  const start = cursor.at;
  const values = parameters.map((parameter) => {
    if (parameter === 'mandatory')
      return readArgument(cursor) ?? (endsParagraph(cursor) ? '' : undefined);
    if (parameter === 'star') return readStar(cursor) ? '*' : '';
    if ('until' in parameter) return readUntil(cursor, parameter.until);
    return readOption(cursor) ?? parameter.fallback;
  });
  if (values.every((value) => value !== undefined)) return values;
  cursor.at = start;
  return undefined;
}

export function filledIn(code: string, values: readonly string[]): string {
  return code.replace(/(\\[A-Za-z]+)?#([#1-9])|\\[^A-Za-z]/g, (match, command = '', number) => {
    if (!number) return match;
    const value = number === '#' ? '#' : (values[number - 1] ?? '');
    // A command must not run into the letters of an argument.
    return command && /^[A-Za-z]/.test(value) ? `${command} ${value}` : command + value;
  });
}
