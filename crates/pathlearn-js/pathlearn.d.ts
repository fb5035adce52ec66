/** Bytes, or where to get them: a path in Node, or an address. */
export type Source = string | URL | ArrayBuffer | ArrayBufferView | Blob | Response;

/** Opens a blob from `pathlearn export`. `wasm` is needed only if `pathlearn.wasm` no longer lies beside this module. */
export function load(blob: Source, options?: { wasm?: Source }): Promise<Model>;

/** What the library refuses. The message says what to do. */
export class PathlearnError extends Error {
  /** The code that `pathlearn.h` names. */
  readonly status: number;
}

/** NaN, null and undefined are gaps. */
export type Value = number | null | undefined;
/** Something for each channel: a list in the model's order, or an object by name. */
export type ByChannel<T> = ArrayLike<T> | Record<string, T>;
/** A length along a recording. A plain number counts rows. */
export type Length = number | { rows: number } | { seconds: number };

/** What cases and streams share. */
export interface Context {
  /** Each of the model's covariates, by name. Null is a gap. */
  covariates?: Record<string, Value | string>;
  /** The seconds in one unit of the times, or between rows if there are none. By default the unit is training's. */
  timeUnit?: number;
  /** The factor that brings the times to the unit of training. With 1, no spacing is refused. */
  timeScale?: number;
  /** The share of cases whose interval or set is to hold the truth. By default it is the fit's, if that had one. */
  coverage?: number;
}

export interface Case extends Context {
  /** The values of each channel, row by row. */
  values: ByChannel<ArrayLike<Value>>;
  /** The time of each row, all rising or all falling. Without them, rows are spaced as in training. */
  times?: ArrayLike<number>;
}

/** What is predicted for one label or number. */
export interface Prediction {
  name: string;
  /** The most probable class, the value, or a detector's "normal" or "novel". */
  prediction: string | number;
  /** For a label: that of each class. */
  probabilities?: Record<string, number>;
  /** For a detector: 0 for the most ordinary cases, and 1.72 at a familiarity of 0.01. */
  novelty?: number;
  /** For a label, with a coverage. */
  set?: string[];
  /** For a number, with a coverage. */
  interval?: [number, number];
}

/** It has the fields of its first target, since most models have just one. */
export interface Answer extends Prediction {
  targets: Prediction[];
  /** The share of ordinary cases that are as unlike the training cases. A model of format 1 cannot tell. */
  familiarity: number | null;
  /** Whether that is high enough to rely on the answer. */
  isFamiliar: boolean;
}

/** What is left out comes from the model. */
export interface StreamOptions extends Context {
  /** What an answer is from. A model that was not fitted on windows needs it. */
  window?: Length;
  /** From one window to the next. By default it is the fit's, or with `changes` a quarter of the window. */
  stride?: Length;
  /** Whether samples come with times. If not, their numbers from 0 stand for their times. */
  hasTimes?: boolean;
  /** Whether to smooth the windows as a timeline does, and report where the label changes. */
  changes?: boolean;
  /** What a change of label costs. Raise it for fewer changes. */
  changeCost?: number;
  /** The most samples with times in a window of a duration. By default it is twice as many as in training. */
  mostRows?: number;
}

/** `time` is that of the latest window's last sample. `start` is that of its first, or that from which a label holds. */
export type StreamEvent = { start: number; time: number } & (
  | ({ kind: "window" } & Answer)
  | { kind: "unscored"; status: number; reason: string }
  /** The label is null for a stretch that is unlike the training data. */
  | { kind: "change"; label: string | null }
);

export interface Stream {
  /** Takes one sample, and returns what it makes due. Its time must not be earlier than the one before. */
  push(values: ByChannel<Value>, time?: number): StreamEvent[];
  /** Ends a recording, and returns what is still to be said of it. The stream is then as new. */
  finish(): StreamEvent[];
}

export interface Model {
  readonly task: "classification" | "regression" | "novelty";
  /** The name of each channel, or null for each if those of training had none. */
  readonly channels: (string | null)[];
  readonly covariates: { name: string; levels: string[] | null }[];
  readonly targets: { name: string; classes: string[] | null }[];
  /** The window that it was fitted on. */
  readonly window: { rows: number } | { seconds: number } | null;
  /** Whether the training cases had times, the seconds in one unit of those, and their usual spacing. */
  readonly hasTimes: boolean;
  readonly timeUnit: number | null;
  readonly spacing: number | null;

  predict(given: Case): Answer;
  stream(options?: StreamOptions): Stream;
}
