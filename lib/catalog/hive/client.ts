import { connect, type Socket } from 'node:net';
import { FileError } from '../../diagnostics/errors.ts';
import { type Configuration, describeSetting, type Setting } from '../../fs/configuration.ts';
import { Outage, outageOf, type Patience, patienceOf, persist, silence } from '../../fs/remote/patience.ts';
import { hadoopUser } from '../../fs/remote/webhdfs-client.ts';
import { METHODS, type Method, type Thrown } from './idl.ts';
import { decodeReply, encodeCall, type Fields, type Reply, type ThriftType } from './thrift.ts';

type MethodName = keyof typeof METHODS;

const DEFAULT_PORT = 9083;
const MAX_REPLY_BYTES = 256 * 2 ** 20;
/** Hive's own. Adding thousands of partitions is one call, and takes minutes. */
const CHANGE_TIMEOUT_SECONDS = 600;
const UNKNOWN_METHOD = 1;
/** Every declared exception has its message as field 1. No method declares more than these. */
const EXCEPTION_IDS = [1, 2, 3, 4];
const EXCEPTION: ThriftType = { struct: { message: [1, 'string'] } };

/** The server understood the call, and said no. */
export class Refusal extends FileError {
  readonly reason: Thrown | 'unknown-method';

  constructor(reason: Refusal['reason'], message: string) {
    super('catalog.refused', message);
    this.reason = reason;
  }
}

function addressesIn(setting: Setting): URL[] {
  return setting.value.split(',').map((text) => {
    if (/^thrift:\/\/[^/]/.test(text.trim()) && URL.canParse(text)) return new URL(text);
    const message = `${describeSetting(setting)} must look like thrift://HOST:${DEFAULT_PORT}, not "${text}"`;
    throw new FileError('catalog.configuration', message);
  });
}

function exchange(socket: Socket, name: MethodName, args: unknown[], patience: Patience): Promise<Reply> {
  const { takes, gives }: Method = METHODS[name];
  const argFields: Fields = Object.fromEntries(takes.map((type, i) => [i, [i + 1, type]]));
  const replyFields: Fields = Object.fromEntries(EXCEPTION_IDS.map((id) => [id, [id, EXCEPTION]]));
  if (gives) replyFields.success = [0, gives];
  const chunks: Buffer[] = [];
  return new Promise<Reply>((resolve, reject) => {
    const stranger = new Outage('it does not speak plain Thrift; Kerberos, TLS and frames are not supported', true);
    socket.removeAllListeners('data').setTimeout(patience.timeoutMs);
    socket.once('timeout', () => reject(silence(patience)));
    socket.on('error', (error) => reject(outageOf(error)));
    socket.once('close', () => reject(chunks.length > 0 ? stranger : new Outage('it closed the connection', true)));
    socket.on('data', (chunk) => {
      chunks.push(chunk);
      if (socket.bytesRead > MAX_REPLY_BYTES) return reject(stranger);
      // A reply ends with a zero byte, so most chunks need no attempt to read it.
      if (chunk.at(-1) !== 0) return;
      try {
        const reply = decodeReply(Buffer.concat(chunks), replyFields);
        if (reply) resolve(reply);
      } catch {
        reject(stranger);
      }
    });
    socket.write(encodeCall(name, argFields, args));
  });
}

/** Calls a Hive Metastore. Each call has its own connection, so there is nothing to close or to go stale. */
export class MetastoreClient {
  readonly title: string;
  readonly user: string;
  private readonly setting: Setting;
  private readonly addresses: URL[];
  private readonly forReads: Patience;
  private readonly forChanges: Patience;
  private active = 0;

  constructor(setting: Setting, configuration: Configuration) {
    this.setting = setting;
    this.addresses = addressesIn(setting);
    this.title = `the Hive Metastore at ${this.addresses.map(({ host }) => `thrift://${host}`).join(' or ')}`;
    this.user = hadoopUser(configuration);
    this.forReads = patienceOf(configuration);
    this.forChanges = patienceOf(configuration, CHANGE_TIMEOUT_SECONDS);
  }

  async call<T>(name: MethodName, ...args: unknown[]): Promise<T> {
    const reply = await this.send(name, args);
    const refusal = (reason: Refusal['reason'], message = 'no reason was given'): Refusal =>
      new Refusal(reason, `${this.title} refused ${name}: ${message.split('\n')[0]}`);
    if ('fault' in reply)
      throw refusal(reply.fault.type === UNKNOWN_METHOD ? 'unknown-method' : 'other', reply.fault.message);
    const thrown = EXCEPTION_IDS.find((id) => reply.result[id]);
    if (thrown === undefined) return reply.result.success as T;
    throw refusal(METHODS[name].throws[thrown - 1] ?? 'other', (reply.result[thrown] as { message?: string }).message);
  }

  private async send(name: MethodName, args: unknown[]): Promise<Reply> {
    const isRead = name.startsWith('get_');
    const { retries } = this.forReads;
    const patience = { ...(isRead ? this.forReads : this.forChanges), retries: retries + this.addresses.length - 1 };
    try {
      return await persist(patience, isRead, () => this.sendOnce(name, args, patience));
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      const message = `cannot reach ${this.title}, chosen by ${describeSetting(this.setting)}: ${error.message}`;
      const help =
        error.mayHaveActed && !isRead
          ? `${name} was sent, and may have been done: look with SHOW, and in the server's log`
          : `start it, or use the embedded catalog with -D ${this.setting.name}=`;
      throw new FileError('catalog.unreachable', message, { help });
    }
  }

  private async sendOnce(name: MethodName, args: unknown[], patience: Patience): Promise<Reply> {
    const { hostname, port } = this.addresses[this.active];
    const socket = connect({
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port || DEFAULT_PORT),
      noDelay: true,
    });
    try {
      // Makes the server create folders as this user, as Hive's own client does.
      await exchange(socket, 'set_ugi', [this.user, []], this.forReads).catch(({ message }: Outage) => {
        this.active = (this.active + 1) % this.addresses.length;
        throw new Outage(message, false);
      });
      return await exchange(socket, name, args, patience);
    } finally {
      socket.destroy();
    }
  }
}
