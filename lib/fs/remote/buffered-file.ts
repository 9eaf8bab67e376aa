import type { WritableFile } from '../file-system.ts';

const UPLOAD_BYTES = 16 * 2 ** 20;
const FIRST_BYTES = 2 ** 12;

/** Gathers writes into a few large uploads, since each costs two round trips. */
export class BufferedFile implements WritableFile {
  private readonly upload: (bytes: Uint8Array, offset: number) => Promise<void>;
  private readonly finish: () => Promise<void>;
  private buffer = new Uint8Array(FIRST_BYTES);
  private filled = 0;
  private uploaded = 0;
  private isOver = false;

  constructor(upload: (bytes: Uint8Array, offset: number) => Promise<void>, finish: () => Promise<void>) {
    this.upload = upload;
    this.finish = finish;
  }

  async write(bytes: Uint8Array): Promise<void> {
    for (let rest = bytes; rest.length > 0; ) {
      const part = rest.subarray(0, UPLOAD_BYTES - this.filled);
      if (this.filled + part.length > this.buffer.length) {
        const grown = new Uint8Array(Math.min(UPLOAD_BYTES, 2 * (this.filled + part.length)));
        grown.set(this.buffer);
        this.buffer = grown;
      }
      this.buffer.set(part, this.filled);
      this.filled += part.length;
      rest = rest.subarray(part.length);
      if (this.filled === UPLOAD_BYTES) await this.flush();
    }
  }

  async close(): Promise<void> {
    if (this.isOver) return;
    if (this.filled > 0) await this.flush();
    this.isOver = true;
    await this.finish();
  }

  private async flush(): Promise<void> {
    // After a failed upload, closing must not send the same bytes again.
    this.isOver = true;
    await this.upload(this.buffer.subarray(0, this.filled), this.uploaded);
    this.isOver = false;
    this.uploaded += this.filled;
    this.filled = 0;
  }
}
