import { zeros } from '../arrays.ts';
import { meanOver, sumOver, sumOverCiters } from '../graph-sums.ts';
import { similarity, withoutSelf } from '../shared-work.ts';
import { defineSignal, relative, type Values } from '../signal.ts';
import { cosines, coverage } from '../terms/term-index.ts';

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
    const { families } = space.outline;
    const sameFamily = zeros(text.length);
    const familyCosine = zeros(text.length);
    const familyVotes = zeros(text.length);
    for (let at = 0; at < text.length; at++) {
      if (families[at] !== title.family) continue;
      sameFamily[at] = 1;
      familyCosine[at] = text[at]!;
      familyVotes[at] = text[at]! * text[at]! * text[at]!;
    }
    return {
      cosine,
      relativeCosine: relative(cosine),
      coverage: coverage(space.views.names, title.vector),
      meanCiterCosine: meanOver(graph.citers, cosine),
      sameFamily,
      familyCiters: sumOver(graph.citers, sameFamily),
      familyShare: meanOver(graph.citers, sameFamily),
      relativeFamilyCosine: relative(familyCosine),
      relativeFamilyVotes: relative(sumOverCiters(graph, familyVotes), 0.005),
    };
  },
});
