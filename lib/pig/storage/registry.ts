import { ScriptError } from '../../diagnostics/errors.ts';
import type { Loader, Storer } from './storage.ts';

interface StorageEntry {
  /** The Java packages that the class may be named with. Its short name always works. */
  packages: string[];
  loader?: () => Promise<Loader>;
  storer?: () => Promise<Storer>;
}

const BUILTIN = ['org.apache.pig.builtin'];
const ZEBRA = ['org.apache.hadoop.zebra.pig', 'org.apache.hadoop.pig.zebra.pig'];

const STORAGE: Record<string, StorageEntry> = {
  PigStorage: {
    packages: BUILTIN,
    loader: async () => (await import('./pig-storage.ts')).load,
    storer: async () => (await import('./pig-storage.ts')).store,
  },
  TextLoader: { packages: BUILTIN, loader: async () => (await import('./text-loader.ts')).load },
  TableLoader: { packages: ZEBRA, loader: async () => (await import('./table.ts')).load },
  TableStorer: { packages: ZEBRA, storer: async () => (await import('./table.ts')).store },
};

/** Classes that wrap a Java system, and what to use instead. */
const REFUSED: Record<string, string> = {
  OrcStorage: 'convert the files to Parquet and use ParquetLoader',
  TrevniStorage: 'convert the files to Avro and use AvroStorage',
  HBaseStorage: 'export the HBase table to files and load those',
  AccumuloStorage: 'export the Accumulo table to files and load those',
  DBStorage: 'store as CSV with CSVExcelStorage, and import that into the database',
  SequenceFileLoader: 'export the files with "hadoop fs -text" and use PigStorage',
  HiveColumnarLoader: 'convert the RCFile table to Parquet and use ParquetLoader',
  HiveColumnarStorage: 'use ParquetStorer',
  HadoopJobHistoryLoader: 'export the job history as JSON and use JsonLoader',
  IndexedStorage: 'store a sorted Zebra table with TableStorer',
  AllLoader: 'load each kind of file with its own loader, and UNION ONSCHEMA the results',
};

function findEntry(name: string): StorageEntry | undefined {
  const dot = name.lastIndexOf('.');
  const short = name.slice(dot + 1);
  if (Object.hasOwn(REFUSED, short)) {
    throw new ScriptError('pig.java-storage', `${short} wraps a Java system, which is not available here`, {
      help: REFUSED[short],
    });
  }
  if (!Object.hasOwn(STORAGE, short)) return undefined;
  return dot < 0 || STORAGE[short].packages.includes(name.slice(0, dot)) ? STORAGE[short] : undefined;
}

/** By short or full class name. It throws for a class that is known but wraps a Java system. */
export const findLoader = async (name: string): Promise<Loader | undefined> => findEntry(name)?.loader?.();

export const findStorer = async (name: string): Promise<Storer | undefined> => findEntry(name)?.storer?.();

export const loaderNames = (): string[] => Object.keys(STORAGE).filter((name) => STORAGE[name].loader);

export const storerNames = (): string[] => Object.keys(STORAGE).filter((name) => STORAGE[name].storer);
