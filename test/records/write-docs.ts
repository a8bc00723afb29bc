// Makes the docs' tables and figures from the records: npm run docs
import { join } from 'node:path';
import { writeAtomically } from '@mathlens/core/files';
import { runCommand } from './command.ts';
import { docsFromRecords, staleFiles } from './pages.ts';
import { checkout, isInHistory } from './provenance.ts';

await runCommand(async () => {
  const docs = await docsFromRecords(checkout);
  const stale = await staleFiles(checkout, docs);
  for (const path of stale) {
    await writeAtomically(join(checkout, path), docs.files.get(path)!);
    console.log(`Wrote ${path}`);
  }
  if (stale.length === 0) console.log('The docs agree with the records.');
  for (const [name, { run }] of docs.records) {
    if (!isInHistory(run.commit))
      console.error(
        `The record ${name} names the commit ${run.commit.slice(0, 7)}, which is not in this branch's history. Merge that commit, or record the run again.`,
      );
  }
});
