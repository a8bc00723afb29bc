import { meanOverCiters, sumOverCiters } from '../graph.ts';
import { similarity, withoutSelf } from '../shared-work.ts';
import { defineSignal, mean, relative, type Values } from '../signal.ts';
import { cosines, coverage } from '../term-index.ts';

const columns = {
  cosine: 0,
  relativeCosine: 0,
  coverage: 0,
  meanCiterCosine: 0,
  sameFamily: 0,
  familyCiters: 0,
  familyShare: 0,
  relativeFamilyCosine: 0,
  relativeFamilyVotes: 0,
};

const untitled = Object.fromEntries(Object.keys(columns).map((name) => [name, -2])) as Record<
  keyof typeof columns,
  Values
>;

/** The conjecture's title or label resembles that of the statement, or those of its citers. */
export const titles = defineSignal({
  columns,
  suits: ({ outline, statements }) =>
    outline.families.subarray(0, statements.length).some((family) => family >= 0),
  prepare(query) {
    const { space, graph, conjecture } = query;
    const { title } = conjecture;
    if (!title) return untitled;
    const cosine = withoutSelf(query, cosines(space.views.names, title.vector));
    const text = similarity.text(query);
    const sameFamily = new Float32Array(text.length);
    const familyCosine = new Float32Array(text.length);
    const familyVotes = new Float32Array(text.length);
    for (let at = 0; at < text.length; at++) {
      if (space.outline.families[at] !== title.family) continue;
      sameFamily[at] = 1;
      familyCosine[at] = text[at]!;
      familyVotes[at] = text[at]! ** 3;
    }
    const familyCiters = sumOverCiters(graph, sameFamily);
    return {
      cosine,
      relativeCosine: relative(cosine),
      coverage: coverage(space.views.names, title.vector),
      meanCiterCosine: meanOverCiters(graph, cosine),
      sameFamily,
      familyCiters,
      familyShare: mean(familyCiters, graph.timesCited),
      relativeFamilyCosine: relative(familyCosine),
      relativeFamilyVotes: relative(sumOverCiters(graph, familyVotes), 0.005),
    };
  },
});
