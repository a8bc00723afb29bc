const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Text that is safe in an element or a quoted attribute, on one line. */
export function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character]!).replace(/[^\S ]/g, ' ');
}

export function element(name: string, ...children: string[]): string {
  return `<${name}>${children.join('')}</${name}>`;
}
