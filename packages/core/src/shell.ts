import { quote } from 'shlex';

/** A text as one word of a POSIX shell. */
export const shellWord = (text: string): string => quote(text);
