// Reads the commands whose arguments are not LaTeX: code within a line, and addresses.
import { emit, type Handler } from './reading.ts';
import { readGroup, readOption, take } from '../syntax.ts';

const escaped = (code: string): string =>
  code.replace(/[\\{}$%&#_^~]/g, (mark) => {
    if (mark === '\\') return '\\textbackslash ';
    return /[\^~]/.test(mark) ? `\\${mark}{}` : `\\${mark}`;
  });

const code = /\*?(?:\[[^\]\n]*\])?(?:\{((?:[^{}\n]|\{[^{}\n]*\})*)\}|([^A-Za-z\s{])(.*?)\2)/y;

export const inlineCode: Handler = (reading, input, name, start) => {
  if (name === 'mintinline') {
    readOption(input);
    readGroup(input);
  }
  const found = take(input, code);
  if (found) emit(reading, input, `\\texttt{${escaped(found[1] ?? found[3]!)}}`, start);
};

export const address: Handler = (reading, input, name, start) => {
  const url = take(input, /\{([^{}\n]*)\}/y)?.[1]?.replace(/\\?([%$])/g, '\\$1');
  emit(reading, input, url === undefined ? `\\${name}` : `\\${name}{${url}}`, start);
};
