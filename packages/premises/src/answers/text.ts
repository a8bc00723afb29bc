// Suggestions and scores as a terminal shows them.
import type { PairScore } from '../neural/trained/trained-model.ts';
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

function verdictText({ isPremise, threshold }: PairScore): string {
  if (threshold === null) return "none, since the model's file has no threshold";
  const verdict = isPremise ? 'a premise' : 'not a premise';
  return `${verdict} (the threshold from dev is ${threshold.toFixed(3)})`;
}

export function pairScoreText(score: PairScore): string {
  return [
    `Log-odds     ${score.logOdds.toFixed(3)}`,
    `Probability  ${score.probability.toFixed(3)}`,
    `Verdict      ${verdictText(score)}`,
  ].join('\n');
}
