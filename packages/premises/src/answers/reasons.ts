// Puts the facts that speak for a suggestion into words.
import { gapsIn } from '../neural/trained/trained-model.ts';
import { clipped, headingOf, type StatementName } from './statements.ts';
import { nearby, type Why } from './why.ts';

/** A sentence, in parts that a terminal and a page each show in their own way. */
export type Reason = (
  string | { formula: string } | { prose: string } | { statement: StatementName; opening?: string }
)[];

/** Below this cosine, two statements have little more in common than their turns of phrase. */
const leastSimilarity = 0.1;
const oftenCited = 5;

const listed = (items: Reason): Reason => items.flatMap((item, at) => (at ? [', ', item] : [item]));

const termList = (terms: string[]): Reason =>
  listed(terms.map((term) => (term.startsWith('\\') ? { formula: term } : term)));

const stands = (distance: number): string =>
  distance === 1 ? 'Stands just before' : `Stands ${distance} statements before`;

function placeReason({ distance, section }: Why): Reason | undefined {
  const isNear = distance !== undefined && distance <= nearby;
  if (section === undefined) return isNear ? [stands(distance)] : undefined;
  const opening = isNear ? `${stands(distance)}, in` : 'Stands in';
  return [`${opening} the same section: `, { prose: section }];
}

function formulaReason({ formula }: Why): Reason | undefined {
  if (!formula) return undefined;
  const { conjecture, premise, renamed } = formula;
  const shared = ['Shares the formula ', { formula: conjecture }];
  if (!renamed && conjecture.replaceAll(' ', '') === premise.replaceAll(' ', '')) return shared;
  return [...shared, renamed ? ', with other variables: ' : ', written ', { formula: premise }];
}

function similarCiters({ citedBy, citedNearby = [] }: Why): Reason[] {
  return citedBy
    .filter(({ similarity }, at) => similarity >= leastSimilarity || (at === 0 && !citedNearby[0]))
    .filter(({ id }) => !citedNearby.some((one) => one.id === id))
    .map((citer) => [
      'Cited by ',
      { statement: citer, opening: citer.title ? undefined : clipped(citer.text, 90) },
      ` (similarity ${citer.similarity.toFixed(2)})`,
    ]);
}

function citationsReason({ timesCited, distance }: Why): Reason {
  const earlier = distance === undefined ? '' : 'earlier ';
  return [`Cited by ${timesCited} ${earlier}statement${timesCited === 1 ? '' : 's'} in all`];
}

/** What can be said of a suggestion that has no good reason. */
function faintReason(why: Why): Reason {
  const { resembles, timesCited, distance } = why;
  if (resembles)
    return [
      'Resembles the suggestion ',
      { statement: resembles },
      ': ',
      ...termList(resembles.shares),
    ];
  if (timesCited) return citationsReason(why);
  return [distance ? stands(distance) : 'No direct evidence: it ranks here by faint signals alone'];
}

function rerankingReason(reranked: NonNullable<Why['reranked']>): Reason {
  const { from, logOdds } = reranked;
  const gaps = gapsIn(reranked).map((gap) => `. It ${gap}`);
  return [
    `Number ${from} before reranking, and the model's log-odds are ${logOdds.toFixed(2)}`,
    ...gaps,
  ];
}

/** At least one. */
export function reasonsOf(why: Why): Reason[] {
  const { referredTo, citedNearby, shares, timesCited = 0 } = why;
  const reasons = [
    referredTo && ['The conjecture refers to it'],
    placeReason(why),
    citedNearby && ['Cited nearby by ', ...listed(citedNearby.map((statement) => ({ statement })))],
    ...similarCiters(why),
    formulaReason(why),
    shares.length > 0 && ['Shares: ', ...termList(shares)],
    timesCited >= oftenCited && citationsReason(why),
  ].filter((reason): reason is Reason => Boolean(reason));
  if (reasons.length === 0) reasons.push(faintReason(why));
  return why.reranked ? [...reasons, rerankingReason(why.reranked)] : reasons;
}

/** On one line, with formulas between dollars. */
export function reasonText(reason: Reason): string {
  const parts = reason.map((part) => {
    if (typeof part === 'string') return part;
    if ('formula' in part) return `$${part.formula}$`;
    if ('prose' in part) return part.prose;
    return [headingOf(part.statement), part.opening].filter(Boolean).join(' ');
  });
  return clipped(parts.join(''), Infinity);
}
