import { type CompleterResult, createInterface, type Interface } from 'node:readline';
import { isComplete } from '../../lib/pig/syntax/complete.ts';
import { HISTORY_LINES, readHistory, remember } from './history.ts';

const [FIRST_PROMPT, NEXT_PROMPT] = ['grunt> ', '>> '];

/** Reads whole statements from a terminal. It draws on standard error, so that results can be redirected. */
export class Prompt {
  private readonly editor: Interface;
  /** Lines that were pasted or typed ahead. */
  private waiting: string[] = [];
  /** The earlier lines of an unfinished statement. */
  private begun = '';
  private isClosed = false;
  private wake = (): void => {};

  constructor(complete: (before: string, line: string) => Promise<CompleterResult>) {
    this.editor = createInterface({
      input: process.stdin,
      output: process.stderr,
      history: readHistory(),
      historySize: HISTORY_LINES,
      completer: (line: string, done: (error: null, result: CompleterResult) => void): void => {
        // At the start of a continued line, Tab indents.
        if (this.begun && !line.trim()) done(null, [['  '], '']);
        else
          complete(this.begun, line).then(
            (result) => done(null, result),
            () => done(null, [[], line]),
          );
      },
    });
    this.editor.on('line', (line) => {
      remember(line);
      this.waiting.push(line);
      this.wake();
    });
    this.editor.on('close', () => {
      this.isClosed = true;
      this.wake();
    });
    this.editor.on('SIGINT', () => this.startAgain());
  }

  /** The next complete text, or nothing once the input has ended. */
  async read(): Promise<string | undefined> {
    for (;;) {
      const line = this.waiting.shift();
      if (line !== undefined) {
        const text = `${this.begun}${line}\n`;
        this.begun = isComplete(text) ? '' : text;
        if (!this.begun) return text;
      } else if (this.isClosed) return undefined;
      else await this.ask();
    }
  }

  /** Gives the terminal back while `work` runs, so that Ctrl-C is a signal that also reaches child processes. */
  async suspended<T>(work: () => Promise<T>): Promise<T> {
    this.editor.pause();
    process.stdin.setRawMode(false);
    try {
      return await work();
    } finally {
      if (!this.isClosed) process.stdin.setRawMode(true);
    }
  }

  discardWaiting(): void {
    this.waiting = [];
  }

  close(): void {
    this.editor.close();
  }

  private ask(): Promise<void> {
    return new Promise((wake) => {
      this.wake = wake;
      this.editor.setPrompt(this.begun ? NEXT_PROMPT : FIRST_PROMPT);
      this.editor.prompt(true);
    });
  }

  private startAgain(): void {
    this.editor.write(null, { ctrl: true, name: 'e' });
    process.stderr.write('^C\n');
    this.editor.write(null, { ctrl: true, name: 'u' });
    this.begun = '';
    this.wake();
  }
}
