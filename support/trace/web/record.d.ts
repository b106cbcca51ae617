// The record that ../src/record.rs writes. docs/trace.md explains its fields.

/** Text for what JSON has no exact number for, and `null` for what was never written. */
type Value = number | string | null;
type Triple = [number, number, number];

interface Trace {
  version: number;
  title: string;
  kernel: string;
  grid: Triple;
  block: Triple;
  checked: boolean;
  left_out: string[];
  printed: string;
  files: { name: string; lines: [number, string][] }[];
  blocks: { index: Triple; cut_after: number | null }[];
  buffers: TraceBuffer[];
  steps: Step[];
  findings: Finding[];
}

interface TraceBuffer {
  name: string;
  space: "global" | "shared" | "constant";
  type: string;
  type_is_guess: boolean;
  cell_bytes: number;
  cells: number;
  cells_an_element: number;
  initial: Value[];
}

interface Step {
  block: number;
  warp: number;
  file: number;
  line: number;
  active: number;
  live: number;
  at_barrier: number;
  barriers: number;
  accesses: Access[];
  isolated?: true;
  ending?: "barrier" | "exchange" | "print" | "exit";
  received?: Value[];
}

interface Access {
  buffer: number;
  kind: "load" | "store" | "atomic";
  lanes: number;
  cells: number[];
  width: number;
  values: Value[];
  before?: Value[];
  sectors?: number;
  fewest_sectors?: number;
  bank_conflicts?: number;
  collisions?: number;
}

interface Finding {
  kind: string;
  message: string;
  cure: string;
  repeats: number;
  buffer: number | null;
  cell: number | null;
  threads: Part[];
}

interface Part {
  block: Triple;
  thread: Triple;
  action: string;
  file: number;
  line: number;
  step: number | null;
}

// The rest is the page's own.

/** One thread's use of one cell. */
interface Use {
  step: number;
  thread: number;
  cell: number;
  kind: Access["kind"];
  before: Value;
  value: Value;
}

/** What the reader has chosen. */
interface View {
  step: number;
  block: number | null;
  warp: number | null;
  cell: { buffer: number; cell: number } | null;
  finding: Finding | null;
}

/** Changes the view, and draws the page again. */
type Change = (change: Partial<View>) => void;
