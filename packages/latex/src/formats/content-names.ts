// The Content MathML element for each LaTeX token.
import { glyphs, meanings } from '../lex/vocabulary.ts';
import { element, escapeXml } from './xml.ts';

/** The tokens that Content MathML has an element for, as `token:element` or a name they share. */
const ELEMENTS = new Map(
  String.raw`=:eq \ne:neq <:lt >:gt \le:leq \ge:geq \equiv:equivalent \approx \in \notin
  \subset \subseteq:subset \subsetneq:prsubset \nsubseteq:notsubset \mid:factorof |:factorof
  \to:tendsto \implies \iff:equivalent \land:and \lor:or and:and or:or iff:equivalent \veebar:xor \neg:not \forall \exists
  +:plus -:minus \times \cdot:times *:times .:times /:divide \div:divide \circ:compose \bmod:rem
  \mod:rem \cup:union \cap:intersect \setminus:setdiff \bigcup:union \bigcap:intersect !:factorial
  \#:card \sum \prod:product \int \iint:int \iiint:int \lim:limit \max \min \gcd \lcm \exp \ln \log
  \arg \det:determinant \Re:real \Im:imaginary \sin \cos \tan \cot \sec \csc \sinh \cosh \tanh \coth
  \sech \csch \arcsin \arccos \arctan \arccot \arcsec \arccsc \frac:divide \cfrac:divide \sqrt:root
  √:root \abs \infty:infinity \emptyset \pi`
    .split(/\s+/)
    .map((entry): [string, string] => {
      const [token, name] = entry.split(':') as [string, string?];
      return [token, `<${name ?? token.slice(1)}/>`];
    }),
);

export function csymbol(name: string): string {
  return element('csymbol', escapeXml(name));
}

export function glyphOf(name: string): string {
  return glyphs.get(name) ?? name.replace(/^\\/, '');
}

/** The element for a token: one of MathML's own, an identifier, or a symbol named after it. */
export function contentName(name: string): string {
  const role = meanings.get(name)?.role;
  const isIdentifier =
    role === 'letter' ||
    (role === undefined && /^\\?\p{L}/u.test(name) && !name.startsWith('\\not'));
  return (
    ELEMENTS.get(name) ??
    (isIdentifier ? element('ci', escapeXml(glyphOf(name))) : csymbol(glyphOf(name)))
  );
}

/** An operator with nothing to act on is a mere sign, as the star of `g_*` and the dot of `f(\cdot)` are. */
export function operandName(name: string): string {
  const meaning = meanings.get(name);
  const isSign = meaning?.kind === 'operator' && meaning.role !== 'big';
  return isSign ? csymbol(glyphOf(name)) : contentName(name);
}

const SCRIPT_CHARACTERS = /^[⁰¹²³⁴-⁹⁺⁻ⁿⁱ₀-₉₊₋ₐ-ₜᵢⱼ]+$/;

/** What a Unicode script such as `²` says; undefined for other text. */
export function plainScript(text: string): string | undefined {
  return SCRIPT_CHARACTERS.test(text) ? text.normalize('NFKD').replace('−', '-') : undefined;
}
