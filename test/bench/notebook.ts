import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCommand } from '../notebook/command.ts';
import { launchChromium } from '../setup/programs.ts';
import { median } from './timing.ts';

const GOAL_MS = 200;
const CHANGES_A_RUN = 5;

/** The tutorial's paragraph, its form, and values that each give another result. */
const FORMS = [
  ['Under an age that you type', 'maxAge', ['50', '90', '35']],
  ['By marital status', 'marital', ['married', 'divorced', 'single']],
];

/** Runs in the page: from the change of a form to the end of the frame that shows its new chart. */
function timeChange(input, value) {
  const paragraph = input.closest('section');
  const start = performance.now();
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    // The label counts the rows, and changes in the same step in which the chart is drawn.
    observer.observe(paragraph.querySelector('canvas'), { attributeFilter: ['aria-label'] });
    input.value = value;
    input.dispatchEvent(new Event('change', { bubbles: true }));
  });
}

/** Each change reads and cleans the tutorial's 50,000 rows of text again. */
export async function notebook({ runs }) {
  const folder = mkdtempSync(join(tmpdir(), 'zebra-bench-notebook-'));
  const [command, browser] = await Promise.all([startCommand(folder), launchChromium()]);
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
    await page.goto(command.url);
    await page.getByRole('button', { name: 'Open the tutorial' }).click();
    await page.getByRole('button', { name: 'Run all', exact: true }).click();
    await page.getByText('stored 50,000 rows').waitFor();
    console.log(`\nfrom a form's change to its new chart, on 50,000 rows; the goal is ${GOAL_MS} ms`);
    for (const [title, name, values] of FORMS) {
      const input = page.getByRole('region', { name: title }).getByLabel(name, { exact: true });
      const times = [];
      for (let i = 0; i < runs * CHANGES_A_RUN; i++)
        times.push(await input.evaluate(timeChange, values[i % values.length]));
      console.log(
        `${name.padEnd(10)} median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms of ${times.length}`,
      );
      if (median(times) > GOAL_MS) process.exitCode = 1;
    }
  } finally {
    await Promise.all([browser.close(), command.stop()]);
    rmSync(folder, { recursive: true });
  }
}
