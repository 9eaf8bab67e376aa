import { runDdl } from '../lib/catalog/ddl/run.ts';
import { UsageError } from '../lib/diagnostics/errors.ts';
import { fileSettings, openFileSystem } from '../lib/fs/open.ts';
import { readSource } from '../lib/pig/run/read-source.ts';
import { defineCommand } from './command.ts';
import { PIG_OPTIONS } from './pig/flags.ts';

export const command = defineCommand({
  summary: 'Create, drop, list and describe catalog tables',
  details:
    'The catalog is the folder ./zebra-warehouse, or the one in ZEBRA_WAREHOUSE or hive.metastore.warehouse.dir; or the Hive Metastore in hive.metastore.uris.',
  positionals: {},
  options: {
    execute: { type: 'string', alias: 'e', describe: "Statements in Hive's DDL, with semicolons between them" },
    file: { type: 'string', alias: 'f', describe: 'A file of such statements' },
    property: PIG_OPTIONS.property,
    mount: PIG_OPTIONS.mount,
  },
  examples: [
    ['zebra catalog -e "CREATE TABLE visits (url string, size int) PARTITIONED BY (day string)"', 'Make a Zebra table'],
    ['zebra catalog -e "SHOW PARTITIONS visits"', 'List what HCatStorer has stored in it'],
    ['zebra catalog -D hive.metastore.uris=thrift://hive:9083 -f tables.ddl', 'Run a file against a Hive Metastore'],
  ],
  // hcat's own spelling has no space after -D.
  normalise: (args) => args.map((arg) => arg.replace(/^-D(?=.)/, '--property=')),
  async run({ execute, file, property, mount }, terminal) {
    if ((execute === undefined) === (file === undefined)) {
      throw new UsageError('usage.missing-argument', 'zebra catalog needs either -e DDL or -f FILE', {
        help: 'for example: zebra catalog -e "SHOW TABLES"',
      });
    }
    const settings = fileSettings({ mounts: Object.fromEntries(mount), properties: Object.fromEntries(property) });
    const source =
      file === undefined
        ? { name: '-e', text: execute ?? '' }
        : await readSource(openFileSystem(settings), { text: file });
    await runDdl(source, settings, {
      print: (line) => terminal.write(`${line}\n`),
      warn: (found) => terminal.report(found),
    });
  },
});
