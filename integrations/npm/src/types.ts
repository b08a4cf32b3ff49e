/** A shader: text, or the bytes of any format. */
export type Contents = string | Uint8Array | ArrayBuffer;

/**
 * Options by the names of their flags, such as `{ "target-env": "vulkan1.3", allow: ["derivative-uniformity"] }`.
 * Two more have no flag: `vary` lists the features of WESL to permute, and `profile` is the text of a Vulkan profile.
 */
export type Options = Record<string, string | number | boolean | readonly string[]>;

/** Gives the file that an import looks for, or nothing if there is none. It is asked once for each path. */
export type FindImport = (path: string) => Contents | null | undefined;

/** Both count from 1, and the column counts Unicode scalar values. */
export interface Position {
  line: number;
  column: number;
}

export interface Location extends Partial<Position> {
  path: string;
  /** Counted from 0. */
  instruction?: number;
  function?: string;
}

export interface Related {
  message: string;
  location: Location;
  /** The original GLSL or HLSL, if the module has debug information. */
  source?: Location;
}

export interface Fix {
  title: string;
  /** It cannot change what a valid shader means. */
  safe: boolean;
  edits: { path: string; start: Position; end: Position; text: string }[];
}

export interface Diagnostic extends Related {
  severity: "error" | "warning" | "info";
  rule: string;
  aliases: string[];
  related: Related[];
  /** The literal or the array that holds the shader. */
  embedded?: string;
  help?: string;
  notes?: string[];
  fixes?: Fix[];
}

/** What `shaderval check --format json` says of a file, and two fields more. */
export interface Report {
  path: string;
  language: "spirv" | "wgsl" | "dxil" | "unknown";
  /** It has no error. `status` says how far that can be trusted. */
  valid: boolean;
  status: "valid" | "invalid" | "skipped" | "parsed" | "partial";
  unchecked?: string[];
  shaders?: { checked: number; skipped: number };
  diagnostics: Diagnostic[];
  permutations?: { total: number; checked: number; invalid: number; complete: boolean };
  /** As the command line shows it. `JSON.stringify` leaves it out. */
  readonly text: string;
  /** Every path that its imports looked for. `JSON.stringify` leaves it out. */
  readonly imports: string[];
}

export interface Member {
  name: string;
  type?: string;
  offset?: number;
  size?: number;
  array_stride?: number;
  /** The strides of the arrays within that one, outermost first. */
  inner_array_strides?: number[];
  matrix_stride?: number;
  row_major?: boolean;
  members?: Member[];
}

export interface Binding {
  set: number;
  binding: number;
  register?: "b" | "t" | "u" | "s";
  kind: string;
  name?: string;
  /** The name of a buffer's struct. */
  type?: string;
  /** 0 for an array with no fixed length. */
  count?: number;
  access?: "read" | "write" | "read-write";
  /** Whether it is, or needs, a sampler that compares. */
  comparison?: boolean;
  input_attachment_index?: number;
  texture?: { dimension?: string; multisampled?: boolean; sample_type?: string; format?: string };
  size?: number;
  members?: Member[];
}

export interface Port {
  location: number;
  component?: number;
  /** Which of the two sources of blending an output is. */
  index?: number;
  semantic?: string;
  name?: string;
  type?: string;
}

export interface EntryPoint {
  path: string;
  name: string;
  stages: string[];
  workgroup_size?: (number | null)[];
  inputs?: Port[];
  outputs?: Port[];
  bindings?: Binding[];
  push_constants?: { name?: string; type?: string; size?: number; members?: Member[] };
  constants?: { name: string; id?: number; type: string; default?: string }[];
}

/** What `shaderval reflect --format json` gives. */
export interface Reflection {
  version: number;
  entry_points: EntryPoint[];
}

/** One thing that a device must have. */
export interface Need {
  kind: "version" | "capability" | "extension" | "feature" | "limit" | "impossible";
  name: string;
  /** What a limit must reach. It is null if that depends on a value that was not given. */
  value?: number | null;
  /** Each of Vulkan's versions, extensions and features that provides it. */
  enabled_by?: string[];
  scope: "module" | "entry-point";
  /** The first function that needs it. */
  function: string | null;
}

/** What `shaderval requires --format json` gives for an entry point. */
export interface EntryNeeds {
  name: string;
  stage: string;
  requires: Need[];
}

export interface Style {
  indent?: number | "tab";
  lineWidth?: number;
}

export interface Stats {
  files: number;
  files_reused: number;
  functions: number;
  functions_checked: number;
}
