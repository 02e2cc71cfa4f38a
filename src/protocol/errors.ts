export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The answer is no longer wanted, or its trace was closed. Never shown to the user. */
export class Cancelled extends Error {
  constructor() {
    super('The request was cancelled.');
  }
}
