// Bound variables. MathML binds identifiers only, so a bound `x_i` is one identifier in all its scope.
import { glyphOf } from './content-names.ts';
import { unbraced, type Print } from './shapes.ts';
import type { Expression } from '../tree.ts';
import { meanings } from '../lex/vocabulary.ts';
import { element, escapeXml } from './xml.ts';

type Node = Expression | null | undefined;

/** A variable or its index as plain text; undefined if it is too involved for a name. */
function spell(written: Node): string | undefined {
  const node = unbraced(written);
  const join = (parts: Node[], between = ''): string | undefined => {
    const texts = parts.map(spell);
    return texts.includes(undefined) ? undefined : texts.join(between);
  };
  switch (node?.type) {
    case 'number':
    case 'symbol':
      return node.name === '\\prime' ? "'" : glyphOf(node.name);
    case 'product':
      return join(node.items);
    case 'chain':
      return join(
        node.operands.flatMap((operand, index) => [
          operand,
          ...node.operators.slice(index, index + 1),
        ]),
      );
    case 'command': {
      const inner = node.args.length === 1 ? spell(node.args[0]) : undefined;
      return inner && `${glyphOf(node.name)}(${inner})`;
    }
    case 'scripted':
      return node.scripts.reduce((base, { place, value }) => {
        const script = spell(value);
        if (!base || !script) return undefined;
        if (script === "'") return base + script;
        return (
          base + (place.endsWith('sub') ? '_' : '^') + (script.length > 1 ? `{${script}}` : script)
        );
      }, spell(node.base));
    default:
      return undefined;
  }
}

/** Whether the node is a letter, perhaps with a style, an accent or scripts. */
function isVariable(written: Node): boolean {
  const node = unbraced(written);
  if (node?.type === 'scripted') return isVariable(node.base);
  if (node?.type === 'command') return node.name !== '\\sqrt' && isVariable(node.args[0]);
  if (node?.type !== 'symbol' || node.spelling) return false;
  const role = meanings.get(node.name)?.role;
  return role ? role === 'letter' : /^\\?\p{L}+$/u.test(node.name);
}

/** The identifier for a variable; undefined for anything else. */
export function printVariable(node: Node): string | undefined {
  const name = isVariable(node) ? spell(node) : undefined;
  return name && element('ci', escapeXml(name));
}

/** The MathML `scope`, with the identifier of each of the `variables` wherever it occurs. */
export function withVariables(scope: string, variables: Node[], print: Print): string {
  for (const variable of variables.slice(0, 26)) {
    const [usual, identifier] = [print(variable), printVariable(variable)!];
    if (usual !== identifier) scope = scope.split(usual).join(identifier);
  }
  return scope;
}
