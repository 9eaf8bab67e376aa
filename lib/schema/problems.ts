import type { Details } from '../diagnostics/diagnostic.ts';
import { ScriptError } from '../diagnostics/errors.ts';

/** More would only bury the first ones. */
const MAX_PROBLEMS = 100;

/** Gathers the mistakes in a storage hint, so that they can be reported together. */
export class Problems {
  private readonly errors: ScriptError[] = [];

  get isFull(): boolean {
    return this.errors.length >= MAX_PROBLEMS;
  }

  add(code: string, message: string, details: Details): void {
    if (!this.isFull) this.errors.push(new ScriptError(code, message, details));
  }

  /** Runs a step, and notes its error instead of throwing it. Returns whether it succeeded. */
  attempt(step: () => void): boolean {
    try {
      step();
      return true;
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      if (!this.isFull) this.errors.push(error);
      return false;
    }
  }

  inTextOrder(): ScriptError[] {
    return [...this.errors].sort((a, b) => (a.span?.start ?? 0) - (b.span?.start ?? 0));
  }
}
