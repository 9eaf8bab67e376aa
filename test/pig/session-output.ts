import { renderDiagnostic } from '../../lib/diagnostics/render.ts';

export const FILES = {
  'emp.txt': '1\tAda\teng\t120\n2\tBo\teng\t\n3\tCy\t\t70\n',
  'ragged.txt': 'a\t1\tx\nb\t2\nc\n',
  'nested.txt': '1\t(3,x)\t{(1,a),(2,b)}\t[k#1]\n2\t(5,y)\t{}\t[k#9]\n',
};

export const LOADS = `e = LOAD 'emp.txt' AS (id:int, name:chararray, dept:chararray, pay:int);
n = LOAD 'nested.txt' AS (id:int, t:(x:int, y:chararray), b:{(p:int, q:chararray)}, m:[]);
r = LOAD 'ragged.txt';
g = GROUP e BY dept;`;

/** Runs text, and gives what it printed and its warnings. */
export async function runText(session, text: string, options = {}) {
  const [pieces, warnings] = [[] as Buffer[], [] as string[]];
  const outcome = await session.run(text, {
    onOutput: (bytes) => void pieces.push(Buffer.from(bytes)),
    onWarning: (warning) => warnings.push(renderDiagnostic(warning)),
    ...options,
  });
  return { ...outcome, output: Buffer.concat(pieces).toString(), warnings };
}
