import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const FIXTURES = fileURLToPath(new URL('../../fixtures', import.meta.url));
const CASES = path.join(FIXTURES, 'pig/cases');

export type Case = ReturnType<typeof readCase>;

function readCase(area: string, file: string) {
  const stem = path.join(CASES, area, path.basename(file, '.pig'));
  const script = fs.readFileSync(`${stem}.pig`, 'utf8');
  const headers = (key: string) =>
    Array.from(script.matchAll(new RegExp(`^-- ${key}: (.*)`, 'gm')), (match) => match[1].trim());
  const [check = 'unordered', approx] = headers('check')[0]?.split(/\s+/) ?? [];
  const args: string[] = JSON.parse(headers('args')[0] ?? '[]');
  return {
    name: `${area}/${path.basename(stem)}`,
    stem,
    script,
    check,
    approx: Boolean(approx),
    args,
    mentions: headers('mentions'),
  };
}

/** The cases whose names start with one of the prefixes, or all of them, by area. */
export function casesByArea(prefixes: string[]): [string, Case[]][] {
  const isWanted = ({ name }: Case) => prefixes.length === 0 || prefixes.some((prefix) => name.startsWith(prefix));
  const casesOf = (area: string) =>
    fs
      .readdirSync(path.join(CASES, area))
      .filter((file) => file.endsWith('.pig'))
      .map((file) => readCase(area, file));
  return fs
    .readdirSync(CASES)
    .map((area): [string, Case[]] => [area, casesOf(area).filter(isWanted)])
    .filter(([, cases]) => cases.length > 0);
}

/** Fills a folder with what an area's cases read, and gives a function that clears away what one has written. */
export function prepareFolder(folder: string, area: string): () => void {
  const files = path.join(CASES, area, 'files');
  if (fs.existsSync(files)) fs.cpSync(files, folder, { recursive: true });
  fs.cpSync(path.join(FIXTURES, 'pig/data'), path.join(folder, 'data'), { recursive: true });
  fs.symlinkSync(path.join(FIXTURES, 'tables'), path.join(folder, 'tables'));
  const given = new Set(fs.readdirSync(folder));
  return () => {
    for (const name of fs.readdirSync(folder))
      if (!given.has(name)) fs.rmSync(path.join(folder, name), { recursive: true });
  };
}

/** The text in every folder named out*, each under a heading. */
export function storedText(root: string, inner = ''): string {
  const isShown = (entry: fs.Dirent) =>
    inner ? !/^[._]/.test(entry.name) : entry.isDirectory() && entry.name.startsWith('out');
  const entries = fs.readdirSync(path.join(root, inner), { withFileTypes: true }).filter(isShown);
  const files = entries
    .filter((entry) => entry.isFile())
    .map(({ name }) => fs.readFileSync(path.join(root, inner, name), 'utf8'));
  const folders = entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => storedText(root, path.join(inner, name)));
  return [inner && `== ${inner}\n`, ...files, ...folders].join('');
}

/** Sorts the members of each innermost bracket that has no order, and hides the bracket so that the next can be seen. */
function sortMembers(line: string, unordered: string): string {
  const innermost = /\([^()[\]{}]*\)|\[[^()[\]{}]*\]|\{[^()[\]{}]*\}/g;
  const sorted = line.replace(innermost, (group) => {
    const members = group.slice(1, -1).split(',');
    const [open, close] = { '(': '⟮⟯', '[': '⟦⟧', '{': '⦃⦄' }[group[0]] as string;
    return open + (unordered.includes(group[0]) ? members.sort() : members).join('，') + close;
  });
  return sorted === line ? line : sortMembers(sorted, unordered);
}

/** The lines of a result, in a form that is the same for all the results that a case accepts. */
export function comparable(result: string, { check, approx }: Case): string[] {
  const normalise = (line: string) => {
    if (/^\w+: \{/.test(line)) return line.replace(/null::|org\.apache\.pig\.[\w.]+(::|: )/g, '');
    const rounded = approx ? line.replace(/-?\d+\.\d+(E-?\d+)?/g, (number) => Number(number).toPrecision(6)) : line;
    return sortMembers(rounded, check === 'exact' ? '[' : '[{');
  };
  return result.split(/^(?=== )/m).flatMap((section) => {
    const lines = section.split('\n').map(normalise);
    return check === 'unordered' ? lines.sort() : lines;
  });
}
