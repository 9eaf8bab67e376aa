// Made-up customers of a bank, in the shape that such files often have: semicolons, quoted text and a header.

const JOBS = ['office', 'trades', 'management', 'technical', 'services', 'self-employed'];
const EDUCATION = ['primary', 'secondary', 'secondary', 'tertiary'];

/** The same numbers each time, so that the tutorial's results can be tested. */
function randomNumbers(): () => number {
  let state = 20_170_616;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function customer(random: () => number): string {
  const pick = (choices: string[]): string => choices[Math.floor(random() * choices.length)];
  const age = 18 + Math.floor(22 * random() + 14 * random() + 40 * random() ** 3);
  const job = age < 26 && random() < 0.4 ? 'student' : age > 63 && random() < 0.8 ? 'retired' : pick(JOBS);
  const marital = random() < 0.1 + Math.exp((20 - age) / 11) ? 'single' : random() < age / 250 ? 'divorced' : 'married';
  const education = pick(EDUCATION);
  const wealth = age * (education === 'tertiary' ? 55 : 35) * (job === 'management' ? 1.5 : 1);
  const balance = Math.round(-Math.log(random()) * wealth - 250);
  return `${age};"${job}";"${marital}";"${education}";${balance};"${random() < 0.16 ? 'yes' : 'no'}"\n`;
}

export function customersCsv(count: number): string {
  const random = randomNumbers();
  const lines = Array.from({ length: count }, () => customer(random));
  return `"age";"job";"marital";"education";"balance";"loan"\n${lines.join('')}`;
}
