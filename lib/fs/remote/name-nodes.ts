import { FileError } from '../../diagnostics/errors.ts';
import { type Configuration, describeSetting, type Setting } from '../configuration.ts';

/** The addresses at which a cluster may serve WebHDFS, in the order to try them. */
export interface NameNodes {
  origins: string[];
  /** What chose them, for the message when none answers. */
  chosenBy: string;
}

/** Hadoop 3's, then Hadoop 2's. */
const DEFAULT_PORTS = { http: [9870, 50070], https: [9871, 50470] };

function parseAddress(address: string, source: string): URL {
  if (URL.canParse(address)) return new URL(address);
  throw new FileError('file.configuration', `${source} is not a server's address, such as "namenode:9870"`);
}

function addressIn(setting: Setting, protocol: string): URL {
  const { value } = setting;
  return parseAddress(value.includes('://') ? value : `${protocol}://${value}`, describeSetting(setting));
}

function atDefaultPorts(protocol: 'http' | 'https', host: string): NameNodes {
  const origins = DEFAULT_PORTS[protocol].map((port) => `${protocol}://${host}:${port}`);
  return { origins, chosenBy: "Hadoop's default ports, since no setting names the address" };
}

/** A name service stands for one or more name nodes. */
function ofNameService(service: string, protocol: string, configuration: Configuration): NameNodes | undefined {
  const key = `dfs.namenode.${protocol}-address.${service}`;
  const ids = configuration(`dfs.ha.namenodes.${service}`)?.value.split(',');
  const settings = (ids?.map((id) => `${key}.${id.trim()}`) ?? [key]).flatMap((name) => configuration(name) ?? []);
  if (settings.length === 0) return undefined;
  const origins = settings.map((setting) => addressIn(setting, protocol).origin);
  return { origins, chosenBy: settings.map(describeSetting).join(' and ') };
}

/** `origin` is the scheme and authority of an hdfs, webhdfs or swebhdfs path. */
export function findNameNodes(origin: string, configuration: Configuration): NameNodes {
  const given = parseAddress(`${origin}/`, `"${origin}"`);
  const isSecure = given.protocol === 'swebhdfs:' || configuration('dfs.http.policy')?.value === 'HTTPS_ONLY';
  const protocol = isSecure && given.protocol !== 'webhdfs:' ? 'https' : 'http';
  if (given.protocol !== 'hdfs:' && given.port)
    return { origins: [`${protocol}://${given.host}`], chosenBy: 'the path' };

  const chosen = configuration('zebra.webhdfs.address');
  if (chosen) {
    return { origins: [addressIn(chosen, protocol).href.replace(/\/$/, '')], chosenBy: describeSetting(chosen) };
  }

  const defaultFs = configuration('fs.defaultFS', 'fs.default.name');
  const homeHost = defaultFs && addressIn(defaultFs, 'hdfs').hostname;
  const host = given.hostname || homeHost;
  if (!host) {
    throw new FileError('file.configuration', `"${origin}/" names no server, and fs.defaultFS is not set`, {
      help: 'write hdfs://HOST:PORT/..., set HADOOP_CONF_DIR, or add --mount hdfs://=FOLDER to use local files',
    });
  }
  const service = ofNameService(host, protocol, configuration);
  if (service) return service;

  const setting = configuration(`dfs.namenode.${protocol}-address`, `dfs.${protocol}.address`);
  if (!setting) return atDefaultPorts(protocol, host);
  const address = addressIn(setting, protocol);
  // The setting describes the default cluster. Its files must never be taken for those of another.
  if (address.hostname === '0.0.0.0' || (homeHost && homeHost !== host)) address.hostname = host;
  return { origins: [address.origin], chosenBy: describeSetting(setting) };
}
