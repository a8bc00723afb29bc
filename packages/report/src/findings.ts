import { premiseFindings } from './premises/premise-findings.ts';
import { probingFindings } from './probing/probing-findings.ts';
import type { Results } from './results/results.ts';
import type { Finding } from './results/studies.ts';
import { upgraded } from './results/upgrade.ts';

/** What the results show, in plain words. */
export function findingsOf(results: Results): Finding[] {
  const { probing, premises } = upgraded(results);
  return [
    ...(probing ? probingFindings(probing) : []),
    ...(premises ? premiseFindings(premises) : []),
  ];
}
