declare module 'bzip2-wasm' {
  export default class Compressor {
    init(): Promise<void>;
    compress(text: Uint8Array, level: number, room: number): Uint8Array;
  }
}

declare module 'unbzip2-stream/lib/bit_iterator.js' {
  export default function bitsOf(next: () => Uint8Array): { bytesRead: number };
}

declare module 'unbzip2-stream/lib/bzip2.js' {
  const decoder: {
    /** Reads the start of a member, and gives its level. */
    header(bits: object): number;
    /** Reads one block and gives the checksum so far, or null at the end of the member. */
    decompress(bits: object, put: (byte: number) => void, work: Int32Array, size: number, crc: number): number | null;
  };
  export default decoder;
}
