import { posix } from 'node:path';
import ts from 'typescript';
import { builtName, tfjs } from './manifest.ts';

function isSpecifier({ parent }: ts.StringLiteral): boolean {
  if (ts.isCallExpression(parent))
    return ['import', 'import.meta.resolve'].includes(parent.expression.getText());
  if (ts.isLiteralTypeNode(parent)) return ts.isImportTypeNode(parent.parent);
  return ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent);
}

function specifiers(node: ts.Node, found: ts.StringLiteral[] = []): ts.StringLiteral[] {
  if (ts.isStringLiteral(node) && isSpecifier(node)) found.push(node);
  node.forEachChild((child) => void specifiers(child, found));
  return found;
}

/**
 * Points a module's imports at built files. `file` and the values of `targets` are paths from
 * `dist`, and the keys of `targets` are the imports that would not resolve once installed.
 */
export function relinked(code: string, file: string, targets: ReadonlyMap<string, string>): string {
  function built(specifier: string): string {
    if (specifier.startsWith('.')) return builtName(specifier);
    if (file.endsWith('.d.ts') && specifier === tfjs.code) return tfjs.types;
    const target = targets.get(specifier);
    if (target === undefined) {
      if (!specifier.startsWith('@mathlens/')) return specifier;
      throw new Error(`${file} imports ${specifier}, which no package exports.`);
    }
    const path = posix.relative(posix.dirname(file), target);
    return path.startsWith('.') ? path : `./${path}`;
  }
  // From the end, so that the earlier positions stay true.
  return specifiers(ts.createSourceFile(file, code, ts.ScriptTarget.Latest, true)).reduceRight(
    (text, node) =>
      text.slice(0, node.getStart() + 1) + built(node.text) + text.slice(node.end - 1),
    code,
  );
}
