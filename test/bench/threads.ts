import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesOf } from './scripts.ts';
import { median, outputsOf, Report, remove, timeZebra } from './timing.ts';

/** Each script on two threads, beside one. */
export function threads(settings) {
  const { workload, data, options, runs } = settings;
  const report = new Report('one thread');
  for (const name of namesOf(settings)) {
    const script = join(workload, 'pig', `${name}.pig`);
    const timeOn = (count) => {
      remove(data, outputsOf(readFileSync(script, 'utf8')));
      return timeZebra(data, ['pig', '--threads', count, '-p', `WITH='${options}'`, script]).millis;
    };
    const pairs = Array.from({ length: runs }, () => ['2', '1'].map(timeOn));
    report.add(name, median(pairs.map(([two]) => two)), median(pairs.map(([, one]) => one)));
  }
  report.finish();
}
