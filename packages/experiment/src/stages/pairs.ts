import { basename, resolve } from 'node:path';
import { sha256 } from '@mathlens/core/files';
import { datasetManifest } from '@mathlens/corpus/datasets';
import { checkApart } from '@mathlens/corpus/folders';
import { macrosFrom } from '@mathlens/corpus/formats';
import {
  leafTask,
  libraryTask,
  readLibrary,
  readPsProofWiki,
  readTopics,
  sampleLibraryPath,
  stacksFiles,
} from '@mathlens/premises/data';
import type { Library } from '@mathlens/premises/finder';
import { publishedSettings, settingOf } from '@mathlens/premises/names';
import type { LibraryInfo } from '@mathlens/report';
import type { LibrarySource, StageSettings, TaskContext } from '../plan/task.ts';
import { premiseFiles } from './premises/premise-files.ts';

/** With how many things of each kind its sources had that it does without. */
type ReadLibrary = Library & { passedOver: Record<string, number> };

async function pathsOf(source: LibrarySource, context: TaskContext): Promise<string[]> {
  if ('paths' in source) return source.paths.map((path) => resolve(context.base, path));
  return source.dataset === 'stacks' ? stacksFiles(context.progress) : [sampleLibraryPath];
}

async function ownLibrary(source: LibrarySource, context: TaskContext): Promise<ReadLibrary> {
  const paths = await pathsOf(source, context);
  await checkApart(paths, context.out);
  const passedOver: Record<string, number> = {};
  const library = await readLibrary(paths, {
    ...source,
    macros: macrosFrom(context.base, source.macros),
    onPassedOver: ({ reason }) => (passedOver[reason] = (passedOver[reason] ?? 0) + 1),
  });
  return { ...library, passedOver };
}

/** What the results rest on, wherever the files lie. */
function contentOf({ statements, citations, ordered, references, macros }: Library): Library {
  const texts = statements.map(({ id, title, text }) => ({ id, title, text }));
  return { statements: texts, citations, ...(ordered && { ordered, references }), macros };
}

async function infoOf(source: LibrarySource, library: object): Promise<LibraryInfo> {
  const digest = sha256(JSON.stringify(library));
  if ('paths' in source)
    return { title: source.paths.map((path) => basename(path)).join(', '), sha256: digest };
  const { title, description, licence, credit, modelWritten } = await datasetManifest(
    source.dataset,
  );
  return {
    dataset: source.dataset,
    sha256: digest,
    title,
    description,
    licence,
    credit,
    modelWritten,
  };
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
  if (settings.part === 'library' && published) {
    const task = await readPsProofWiki(publishedSettings[0]!, progress);
    return files.library.write({ about: await infoOf(source, task), statements: task.statements });
  }
  if (settings.part === 'library') {
    const library = await ownLibrary(source, context);
    const { statements, ordered, references, macros, passedOver } = library;
    const about: LibraryInfo = {
      ...(await infoOf(source, contentOf(library))),
      ...(macros && { macros }),
      ...(ordered && { ordered }),
      ...(Object.keys(passedOver).length > 0 && { passedOver }),
      preset: source.preset,
    };
    return files.library.write({ about, statements, ordered, references, macros });
  }
  const setting = settingOf(settings.setting);
  const split = source.preset === 'naturalproofs' ? leafTask : libraryTask;
  const { train, dev, test, trainNegatives } = published
    ? await readPsProofWiki(setting, progress)
    : split(await ownLibrary(source, context), setting, settings.seed);
  await files.pairs(settings.setting).write({ trainNegatives, train, dev, test });
}
