/** A type, as seen at run time or declared in the source. */
export interface Shape {
  t:
    | 'unknown' | 'null' | 'undefined' | 'number' | 'bigint' | 'boolean' | 'string' | 'path' | 'symbol' | 'enum'
    | 'date' | 'regexp' | 'url' | 'query' | 'bytes' | 'list' | 'set' | 'map' | 'tuple' | 'record' | 'error'
    | 'function' | 'promise' | 'iterator' | 'asyncIterator' | 'element' | 'self';
  /** The name of the field that has this shape. */
  name?: string;
  /** The class of a record, error or bytes ("" for no prototype), or the $$typeof of a React element. */
  class?: string;
  /** Set for a class with state that cannot be copied: private fields, or a native one. */
  sealed?: boolean;
  /** The elements of a collection, or the result of a function or promise. */
  of?: Shape;
  key?: Shape;
  /** The fields of a record, error or function, or the members of a tuple. */
  items?: Shape[];
  /** The first and last members of an enum. */
  values?: unknown[];
}

/** What the results of one function looked like in one test. */
export interface Sample {
  /** The distinct present results, in the order of their calls. */
  shapes?: Shape[];
  /** Where shapes differ: for each key of arguments, the index of each such call's shape. */
  picks?: Record<string, number[]>;
  absent?: Shape;
  /** The number of calls, when it is large. */
  calls?: number;
}

/** What the source says of one guarded function. */
export interface Guard {
  name?: string;
  /** Set for a function with no result. */
  nothing?: boolean;
  generator?: boolean;
  /** The declared type, which outranks what was seen. */
  declared?: Shape;
  /** The type that the return statements suggest, for when nothing was seen. */
  guessed?: Shape;
  /** Set when each return is an array literal of one length. */
  fixedLength?: boolean;
  /** Set when the body does more than return `this`, so that skipping it is already wrong. */
  fluent?: boolean;
  /** The switches under which its old body runs. */
  old?: number[];
  /** How it is called, if its guard can do that: a style of value.Call, and the names of its parameters. */
  call?: { style: string; names: string[]; receiver?: boolean; owner?: string };
}

/** The JSON of value.Value: kind, text, type, parts, id, how it is built, name, how it is passed, hidden. */
export interface Value {
  k: string;
  v?: string;
  t?: string;
  c?: Value[];
  i?: string;
  b?: string;
  n?: string;
  p?: string;
  h?: boolean;
}

export interface Mutant {
  guard: number;
  value?: string;
  small?: boolean;
  sample?: Sample | null;
}

/** The JSON of trial.Hit. */
export interface Hit {
  present?: boolean;
  absent?: boolean;
  threw?: boolean;
  kind?: string;
  calls?: { args: string; result?: string }[];
  sample?: Sample;
  wrong?: string;
  standIn?: boolean;
}

export interface Report {
  hits: Record<string, Hit>;
  /** A guard gave up on an endless loop: the test timed out, whatever the runner says. */
  runaway: boolean;
}

/** The global object of guarded code, and the prototypes of the classes seen there. */
export interface Realm {
  global: any;
  classes: Map<string, object>;
}
