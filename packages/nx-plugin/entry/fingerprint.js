import { argv, stdout } from 'node:process';
import { load } from './load.js';

stdout.write(await (await load('fingerprint')).fingerprint(argv[2]));
