import type { Paint } from '../output.ts';

/** Somewhere to print. */
export interface Page {
  paint: Paint;
  /** The width to set prose in, when there is one. */
  columns?: number;
  /** Whole lines, already inert. */
  print(...lines: string[]): void;
}
