// The views of a premise experiment's record.
import { InputError } from '@mathlens/core/errors';
import { markdownText } from '../../packages/report/src/html/table-formats.ts';
import { f1Note, premiseNotices, rankingNote } from '../../packages/report/src/notes.ts';
import { trainingCurves } from '../../packages/report/src/premises/premise-plots.ts';
import {
  f1Table,
  rankingTable,
  transferTable,
} from '../../packages/report/src/premises/premise-tables.ts';
import type { PremiseResults } from '../../packages/report/src/results/premise-results.ts';
import type { ExperimentRecord } from './record.ts';
import { reportFigure, reportTable } from './report-parts.ts';
import { paragraphs, type View } from './views.ts';

const ofPremises =
  (view: View<PremiseResults>): View<ExperimentRecord> =>
  ({ results: { premises } }, context) => {
    if (!premises) throw new InputError('The run selects no premises.');
    return view(premises, context);
  };

const ranking = (premises: 'all' | 'neverCited'): View<ExperimentRecord> =>
  ofPremises((results) =>
    paragraphs(
      markdownText(rankingNote(results, premises)),
      reportTable(rankingTable(results, premises)),
    ),
  );

export const premiseViews: Record<string, View<ExperimentRecord>> = {
  f1: ofPremises((results) =>
    paragraphs(
      reportTable(f1Table(results)),
      ...[f1Note(results), ...premiseNotices(results)].map(markdownText),
    ),
  ),
  ranking: ranking('all'),
  'never-cited': ranking('neverCited'),
  topics: ofPremises((results) => reportTable(transferTable(results))),
  /** The learning curves of the setting that it names, or else of the first. */
  'learning-curves': ofPremises((results, context) => {
    const [setting = results.settings[0]?.name ?? ''] = context.args;
    const description = `Dev F1 and training loss after each epoch, with ${setting} negatives`;
    const figure = trainingCurves(results, setting);
    return paragraphs(reportFigure(figure, description, context, `-${setting}`), `${description}.`);
  }),
};
