import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { installSpark } from './install.ts';
import { LOOPBACK } from './processes.ts';

/** What Spark's scripts need, and what keeps its ports on this machine. */
export function sparkEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, SPARK_HOME: installSpark(), SPARK_LOCAL_IP: LOOPBACK, SPARK_SCALA_VERSION: '2.13' };
}

export interface SparkSqlOptions {
  /** Where Spark may leave its files. */
  folder: string;
  master?: string;
  conf?: Record<string, string>;
}

/** Runs statements in one session, since a session is slow to start, and gives the lines that they print. */
export async function sparkSql(sql: string, { folder, master = 'local[1]', conf }: SparkSqlOptions): Promise<string[]> {
  const env = sparkEnvironment();
  const settings = { 'spark.ui.enabled': 'false', 'spark.sql.shuffle.partitions': '1', ...conf };
  const flags = Object.entries(settings).flatMap(([name, value]) => ['--conf', `${name}=${value}`]);
  const command = [join(installSpark(), 'bin', 'spark-sql'), '-S', '--master', master, ...flags, '-e', sql];
  mkdirSync(folder, { recursive: true });
  const { stdout } = await promisify(execFile)('nice', command, { cwd: folder, env, maxBuffer: 2 ** 26 });
  return stdout.split('\n').filter((line) => line !== '');
}
