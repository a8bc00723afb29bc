// Suggestions as a terminal shows them.
import { clipped, headingOf, placeOf } from './statements.ts';
import type { Suggestion } from './suggest.ts';

export function suggestionsText(suggestions: readonly Suggestion[]): string {
  const described = suggestions.map((suggestion, at) => {
    const { score, text, reasons } = suggestion;
    const heading = `${at + 1}. ${headingOf(suggestion)}  ${score.toFixed(3)}`;
    const place = placeOf(suggestion);
    return [heading, clipped(text, 280), ...reasons, ...(place ? [`At ${place}`] : [])];
  });
  return described.map((lines) => lines.join('\n   ')).join('\n\n');
}
