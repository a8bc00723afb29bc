/** Markup. Any other value that enters `html` is escaped, so users' text stays text. */
export interface Html {
  readonly markup: string;
  /** The figures and tables in it, as files of their own. */
  readonly exhibits?: readonly Exhibit[];
}

export interface Exhibit {
  folder: 'figures' | 'tables';
  /** The files' name without its extension. */
  name: string;
  /** The contents by extension. They are made only when they are written. */
  files(): Record<string, string>;
  /** For a figure: the SVG of which its PDF is made. */
  forColumn?(): Html & { width: number; height: number };
}

export type Content = Html | string | number | false | undefined | readonly Content[];

/** XML has no way to write most control characters. */
const escaped = (text: string): string =>
  printable(text).replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);

export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]|[\uFFFE\uFFFF]/gu, ' ');

export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  const exhibits: Exhibit[] = [];
  function render(content: Content): string {
    if (content === undefined || content === false) return '';
    if (typeof content !== 'object') return escaped(String(content));
    if (!('markup' in content)) return content.map(render).join('');
    exhibits.push(...(content.exhibits ?? []));
    return content.markup;
  }
  return { markup: parts.map((part, index) => part + render(values[index])).join(''), exhibits };
}

/** Prettier lays out what is tagged `html`, and its line breaks would move the text of a drawing. */
export const svg: typeof html = html;

/** A part that may be wider than a phone. It takes the focus, so that the arrow keys scroll it. */
export const scrolling = (label: string, content: Content): Html =>
  html`<div class="scrolls" role="group" aria-label="${label}" tabindex="0">${content}</div>`;

/** A part that the reader can open and close. In print it is always open. */
export const folded = (summary: Content, isOpen: boolean, content: Content): Html =>
  html`<details ${isOpen && 'open'}>
    <summary>${summary}</summary>
    ${content}
  </details>`;
