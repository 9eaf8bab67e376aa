import { type Diagnostic, warning } from '../../diagnostics/diagnostic.ts';
import { Tallies } from '../../diagnostics/tally.ts';
import type { FileSystem } from '../../fs/file-system.ts';
import { DOUBLE, type Schema, STRING } from '../../schema/types.ts';
import { type BytesVector, isNull } from '../../vector/vector.ts';
import type { ReadOptions } from '../format.ts';
import { SEMICOLON } from '../text/bytes.ts';
import { TypeGuess } from '../text/guess.ts';
import { sample } from '../text/open-text.ts';
import { textAt } from '../text/read-simple.ts';
import { type CsvFile, CsvRows, cutOf, withDecimalPoints } from './rows.ts';

export interface Inference {
  schema: Schema;
  /** For each column, whether its numbers have decimal commas. */
  commas: boolean[];
  warnings: Diagnostic[];
}

const SAMPLE_BYTES = 8 * 2 ** 20;

/** One way to read a column's numbers. */
class Reading extends TypeGuess {
  /** Whether some value has a decimal mark that cannot be a thousands mark, as in 1.5 but not in 1.500. */
  isCertain = false;

  override learn(text: BytesVector): void {
    super.learn(text);
    for (let row = 0; row < text.length && !this.isCertain && this.type === DOUBLE; row++) {
      this.isCertain = !isNull(text, row) && !/^-?([1-9]\d{0,2}\.\d{3}|\d*)$/.test(textAt(text, row));
    }
  }
}

export async function inferSchema(fs: FileSystem, files: CsvFile[], names: string[], options: ReadOptions): Promise<Inference> {
  const readings = names.map(() => ({ point: new Reading(), comma: new Reading() }));
  const skipped = new Tallies().of('', '');
  await sample(fs, files, options.inferFrom === 'all' ? Number.POSITIVE_INFINITY : SAMPLE_BYTES, (file) => {
    const csv = new CsvRows(file);
    return {
      cut: cutOf(file),
      learn(chunk) {
        const rows = csv.scan(chunk, skipped);
        for (const [column, { point, comma }] of readings.entries()) {
          if (!point.canNarrow && !comma.canNarrow) continue;
          const text = csv.unquoted(csv.written(column, rows));
          if (point.canNarrow) point.learn(text);
          if (comma.canNarrow) comma.learn(withDecimalPoints(text));
        }
      },
    };
  });
  // Spreadsheets save with semicolons where the comma is the decimal mark.
  const mayUseCommas = files[0].delimiter === SEMICOLON;
  const shows = (mark: 'point' | 'comma'): boolean => readings.some((both) => both[mark].type === DOUBLE && both[mark].isCertain);
  const decimal = options.decimal ?? (!mayUseCommas ? '.' : shows('comma') === shows('point') ? undefined : shows('comma') ? ',' : '.');
  const warnings: Diagnostic[] = [];
  const columns = readings.map(({ point, comma }, i) => {
    const usesCommas = decimal ? decimal === ',' : comma.type === DOUBLE;
    const { type, isCertain } = usesCommas ? comma : point;
    const isDoubtful = type === DOUBLE ? !decimal && !isCertain : (usesCommas ? point : comma).type === DOUBLE;
    if (isDoubtful && !options.decimal) {
      const message = `column "${names[i]}" is kept as text, since its commas or points could mark decimals or thousands`;
      warnings.push(warning('csv.decimal', message, { help: 'name the decimal mark with --decimal , or --decimal .' }));
    }
    return { name: names[i], type: isDoubtful ? STRING : type, usesCommas };
  });
  return { schema: columns.map(({ name, type }) => ({ name, type })), commas: columns.map(({ usesCommas }) => usesCommas), warnings };
}
