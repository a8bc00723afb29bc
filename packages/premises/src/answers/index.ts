export { answerQueries, type AnsweredQuery } from './queries.ts';
export { libraryMacros, type LibraryMacros } from './reading.ts';
export { reasonsOf, type Reason } from './reasons.ts';
export { lookUpStatement, placeOf, UnknownStatementError } from './statements.ts';
export type { StatementEntry, StatementName } from './statements.ts';
export { askPremises, suggestPremises } from './suggest.ts';
export type { Answer, Copy, PremiseQuery, Suggestion } from './suggest.ts';
export { suggestionsText } from './text.ts';
