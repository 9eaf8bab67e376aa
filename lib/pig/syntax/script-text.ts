import type { SourceText, Span } from '../../diagnostics/diagnostic.ts';

/** Text to parse, which still knows where each character was written after parameters and macros have changed it. */
export interface ScriptText {
  text: string;
  spanOf(start: number, end: number): Span;
  /** Whether the character came from the value of a parameter. */
  isPasted(offset: number): boolean;
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export function scriptText(source: SourceText): ScriptText {
  return { text: source.text, spanOf: (start, end) => ({ source, start, end }), isPasted: () => false };
}

export function sliceText(whole: ScriptText, from: number, to: number): ScriptText {
  return {
    text: whole.text.slice(from, to),
    spanOf: (start, end) => whole.spanOf(from + start, from + end),
    isPasted: (offset) => whole.isPasted(from + offset),
  };
}

/** A macro's body, as one call expands it. */
export function calledText(body: ScriptText, calledFrom: Span): ScriptText {
  return { ...body, spanOf: (start, end) => ({ ...body.spanOf(start, end), calledFrom }) };
}

/** The part of `text` between `from` and `to`, with the edits, which ascend and lie inside it. */
export function applyEdits(text: string, edits: readonly Edit[], from = 0, to = text.length): string {
  const parts = edits.map((edit, i) => text.slice(edits[i - 1]?.end ?? from, edit.start) + edit.text);
  return parts.join('') + text.slice(edits.at(-1)?.end ?? from, to);
}

/** Whatever an edit puts in points back at what it replaced. */
export function editText(original: ScriptText, edits: readonly Edit[]): ScriptText {
  if (edits.length === 0) return original;
  let shift = 0;
  const starts = edits.map(({ start, end, text }) => {
    const moved = start + shift;
    shift += text.length - (end - start);
    return moved;
  });
  const originOf = (offset: number): { start: number; end: number; pasted: boolean } => {
    const i = countUpTo(starts, offset) - 1;
    const past = i < 0 ? offset : offset - starts[i] - edits[i].text.length;
    if (past < 0) return { start: edits[i].start, end: edits[i].end, pasted: true };
    const start = (edits[i]?.end ?? 0) + past;
    return { start, end: start + 1, pasted: original.isPasted(start) };
  };
  return {
    text: applyEdits(original.text, edits),
    spanOf(start: number, end: number): Span {
      const from = originOf(start).start;
      return original.spanOf(from, end > start ? originOf(end - 1).end : from);
    },
    isPasted: (offset) => originOf(offset).pasted,
  };
}

function countUpTo(ascending: readonly number[], value: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
