import { basename, resolve } from 'node:path';
import { sha256 } from '@mathlens/core/files';
import { datasetManifest } from '@mathlens/corpus/datasets';
import { checkApart } from '@mathlens/corpus/folders';
import {
  libraryTask,
  readLibrary,
  readPsProofWiki,
  readTopics,
  sampleLibraryPath,
} from '@mathlens/premises/data';
import type { Library } from '@mathlens/premises/finder';
import { publishedSettings, settingOf } from '@mathlens/premises/names';
import type { LibraryInfo } from '@mathlens/report';
import type { LibrarySource, StageSettings, TaskContext } from '../plan/task.ts';
import { premiseFiles } from './premise-files.ts';

async function ownLibrary(source: LibrarySource, { base, out }: TaskContext): Promise<Library> {
  const paths =
    'paths' in source ? source.paths.map((path) => resolve(base, path)) : [sampleLibraryPath];
  await checkApart(paths, out);
  return readLibrary(paths, 'paths' in source ? { as: source.as } : {});
}

/** What the results rest on, wherever the files lie. */
function contentOf({ statements, citations }: Library): Library {
  return { statements: statements.map(({ id, title, text }) => ({ id, title, text })), citations };
}

async function infoOf(source: LibrarySource, library: object): Promise<LibraryInfo> {
  const digest = sha256(JSON.stringify(library));
  if ('paths' in source)
    return { title: source.paths.map((path) => basename(path)).join(', '), sha256: digest };
  const { title, description, licence, credit, modelWritten } = await datasetManifest(
    source.dataset,
  );
  return { ...source, sha256: digest, title, description, licence, credit, modelWritten };
}

export async function run(settings: StageSettings['pairs'], context: TaskContext): Promise<void> {
  const { progress } = context;
  const files = premiseFiles(context);
  if (settings.part === 'topics') {
    const { statements } = await files.library.read();
    return files.topics.write({ topics: await readTopics(statements, progress) });
  }
  const { source } = settings;
  const published = 'dataset' in source && source.dataset === 'ps-proofwiki';
  if (settings.part === 'library') {
    const library = await (published
      ? readPsProofWiki(publishedSettings[0]!, progress)
      : ownLibrary(source, context));
    return files.library.write({
      about: {
        ...(await infoOf(source, published ? library : contentOf(library as Library))),
        ...('macros' in library && library.macros && { macros: library.macros }),
      },
      statements: library.statements,
    });
  }
  const setting = settingOf(settings.setting);
  const { train, dev, test, trainNegatives } = published
    ? await readPsProofWiki(setting, progress)
    : libraryTask(await ownLibrary(source, context), setting, settings.seed);
  await files.pairs(settings.setting).write({ trainNegatives, train, dev, test });
}
