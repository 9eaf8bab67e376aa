import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installSpark } from './install.ts';
import { freePorts, JVM_OPTIONS, LOOPBACK, startServer } from './processes.ts';
import { sparkEnvironment } from './spark.ts';

export interface SparkCluster {
  master: string;
  /** What gives an application two executor processes of one core each. */
  settings: Record<string, string>;
  stop(): Promise<void>;
}

/** A standalone master and a worker with two cores, keeping everything in `folder`. */
export async function startSparkCluster(folder: string): Promise<SparkCluster> {
  mkdirSync(folder, { recursive: true });
  const [port, masterPage, workerPage] = (await freePorts(3)).map(String);
  const master = `spark://${LOOPBACK}:${port}`;
  const options = [...JVM_OPTIONS.slice(1), '-Dspark.master.rest.enabled=false'].join(' ');
  const env = { ...sparkEnvironment(), SPARK_DAEMON_JAVA_OPTS: options, SPARK_LOCAL_DIRS: folder };
  const start = async (name: string, args: string[], readyWords: string) => {
    const log = join(folder, `${name}.log`);
    const main = `org.apache.spark.deploy.${name.toLowerCase()}.${name}`;
    const server = startServer([join(installSpark(), 'bin/spark-class'), main, '--host', LOOPBACK, ...args], log, env);
    await server.ready(() => readFileSync(log, 'utf8').includes(readyWords));
    return server;
  };
  const resources = ['--cores', '2', '--memory', '4g', '--work-dir', join(folder, 'work')];
  const servers = await Promise.all([
    start('Master', ['--port', port, '--webui-port', masterPage], 'elected leader'),
    start('Worker', [...resources, '--webui-port', workerPage, master], 'Successfully registered'),
  ]);
  const settings = {
    'spark.executor.cores': '1',
    'spark.executor.memory': '2g',
    'spark.cores.max': '2',
    'spark.scheduler.minRegisteredResourcesRatio': '1',
    'spark.driver.host': LOOPBACK,
    'spark.ui.enabled': 'false',
  };
  return { master, settings, stop: async () => void (await Promise.all(servers.map((server) => server.stop()))) };
}
