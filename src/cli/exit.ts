export const EXIT = {
  done: 0,
  /** `check` found an error or, with --strict, a warning. */
  findings: 1,
  /** A wrong call, or a named file that is unreadable, past a limit or not a trace. */
  refused: 2,
} as const;
