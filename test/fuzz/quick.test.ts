import t from 'tap';
import { fuzzCapped } from './capped.ts';

t.test('changed input of every kind ends in a result or one of our errors, in little memory', async (t) => {
  const { attempts, faults } = await fuzzCapped(t.testdir(), { runs: 20 });
  t.same(faults, []);
  t.ok(attempts >= 300);
});
