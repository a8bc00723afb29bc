import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

export function once(make: () => string): () => string {
  let made: string | undefined;
  return () => (made ??= make());
}

/** KaTeX's style sheet with its fonts inside it. */
export const mathStyle = once(() => {
  const sheet = fileURLToPath(import.meta.resolve('katex/dist/katex.min.css'));
  return readFileSync(sheet, 'utf8').replace(/src:url\(([^)]+\.woff2)\)[^;}]*/g, (_, font) => {
    const bytes = readFileSync(join(dirname(sheet), font), 'base64');
    return `src:url(data:font/woff2;base64,${bytes}) format("woff2")`;
  });
});

/** The program at a file's URL, with all that it imports. */
export function browserScript(url: string, banner: string = ''): string {
  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(url)],
    bundle: true,
    minify: true,
    write: false,
    format: 'esm',
    target: 'es2022',
    // So that no tsconfig.json above the installed package has a say.
    tsconfigRaw: {},
    banner: { js: banner },
  });
  return outputFiles[0]!.text;
}

export const explorerScript = once(() =>
  browserScript(
    import.meta.resolve('../probing/browser/explorer.ts'),
    '/*! Includes KaTeX: MIT licence, copyright Khan Academy and other contributors. */',
  ),
);
