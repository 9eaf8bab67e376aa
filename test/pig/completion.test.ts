import t from 'tap';
import { complete } from '../../lib/pig/completion.ts';
import { sessionIn } from './session-in.ts';

const { run, session } = sessionIn(t.testdir(), { 'f.js': 'function shout(x) {}' });
await run(`
  REGISTER 'f.js' USING javascript AS js;
  people = LOAD 'p' AS (name:chararray, home:(town:chararray, zip:int));
  pets = LOAD 'q' AS (keeper:chararray, nickname:chararray);
  grouped = GROUP people BY name;
  joined = JOIN people BY name, pets BY keeper;`);

/** The cursor is at the bar. */
const CASES = {
  'dump pe|': 'people pets',
  'illu|': 'illustrate',
  'x = FORE|': 'FOREACH',
  'x = foreach people gener|': 'generate',
  'x = FILTER pets BY nic| == 1;': 'nickname',
  'x = FILTER people BY nic|': '',
  'x = FOREACH grouped GENERATE people.home.t|': 'town',
  'x = FOREACH grouped { y = FILTER people BY 1; GENERATE people.|': 'name home',
  'x = FOREACH joined GENERATE pets::k|': 'pets::keeper',
  'x = FOREACH joined GENERATE kee|': 'keeper',
  'x = FOREACH pets GENERATE count_s|': 'COUNT_STAR',
  'x = FOREACH pets GENERATE js.|': 'shout',
  "x = LOAD 'a' USING TextL|": 'TextLoader',
  "x = LOAD 'a' AS (n:charar|": 'chararray',
  "fresh = LOAD 'a' AS (weight:int);\nx = FILTER fresh BY wei|": 'weight',
  "fresh = LOAD 'a';\ndescribe people\ndump fre|": 'fresh',
  "x = LOAD 'pe|": '',
  '-- pe|': '',
};

for (const [typed, wanted] of Object.entries(CASES)) {
  const { items } = await complete(typed.replace('|', ''), typed.indexOf('|'), session);
  t.equal(items.map(({ label }) => label).join(' '), wanted, typed);
}
