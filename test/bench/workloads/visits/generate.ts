import { seededRandom, writeRows } from '../../generate.ts';

const SYLLABLES = ['ka', 'lo', 'mi', 'ren', 'to', 'su', 'vel', 'na', 'dor', 'é', 'pi', 'shu', 'an', 'go', 'ti', 'bel'];

const word = (n) => (n < 16 ? '' : word(n >> 4)) + SYLLABLES[n & 15];
const userId = (n) => 10_000_000_000 + n * 7;

/** Writes visits.tsv, and users.tsv with a tenth as many rows. */
export function generate(folder, rows) {
  const { random, uniform, skewed } = seededRandom(1);
  const users = Math.ceil(rows / 10);
  writeRows(`${folder}/visits.tsv`, rows, (i) => [
    userId(uniform(users)),
    1_700_000_000_000 + i * 50 + uniform(50),
    `https://example.org/${word(skewed(200))}/${word(skewed(users))}`,
    word(16 + skewed(120)),
    ['phone', 'desktop', 'tablet', 'tv'][skewed(5)],
    [200, 304, 404, 301, 500][skewed(6)],
    uniform(200_000),
    random() < 0.1 ? '' : uniform(100_000) / 100,
    Array.from({ length: 1 + uniform(4) }, () => word(skewed(50_000))).join(' '),
  ]);
  writeRows(`${folder}/users.tsv`, users, (i) => [
    userId((i * 7919) % users),
    `${word(uniform(4096))} ${word(uniform(65_536))}`,
    16 + uniform(70),
    word(skewed(40)),
  ]);
}
