// The report stage in a process of its own. Its time counts from the start of the process.
import { join } from 'node:path';
import { readResults, writeReport } from '@mathlens/report';

const folder = process.argv[2]!;
await writeReport(folder, await readResults(join(folder, 'results.json')));
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
console.log(
  JSON.stringify({
    seconds: performance.now() / 1000,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: Math.round(maxRSS / 1024),
  }),
);
