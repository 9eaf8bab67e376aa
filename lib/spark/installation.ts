import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { FileError } from '../diagnostics/errors.ts';

function findSubmit(): string | undefined {
  const { SPARK_HOME, PATH = '' } = process.env;
  const folders = SPARK_HOME ? [join(SPARK_HOME, 'bin')] : PATH.split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, 'spark-submit')).find((path) => existsSync(path));
}

export function sparkSubmit(): string {
  const [found, { SPARK_HOME }] = [findSubmit(), process.env];
  if (found) return found;
  const cause = SPARK_HOME
    ? `SPARK_HOME is "${SPARK_HOME}", which has no bin/spark-submit`
    : 'SPARK_HOME is not set, and spark-submit is not on the PATH';
  throw new FileError('spark.missing', `cannot find Spark: ${cause}`, {
    help: 'set SPARK_HOME to the folder where Spark is installed, or use -x local to run on this machine',
  });
}

/** The master that Spark would take from its own settings. */
export function defaultMaster(): string | undefined {
  const [found, { SPARK_CONF_DIR, MASTER }] = [findSubmit(), process.env];
  if (!found) return undefined;
  const path = join(SPARK_CONF_DIR ?? join(dirname(realpathSync(found)), '../conf'), 'spark-defaults.conf');
  const defaults = existsSync(path) ? readFileSync(path, 'utf8') : '';
  return /^[ \t]*spark\.master[ \t=:]+(\S+)/m.exec(defaults)?.[1] ?? MASTER;
}
