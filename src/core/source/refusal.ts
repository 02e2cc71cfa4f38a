/** A file that can't be read at all. The message is one sentence for the user. */
export class Refusal extends Error {}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'The file does not exist.',
  ENOTDIR: 'The file does not exist.',
  EACCES: 'The file may not be read: permission denied.',
  EPERM: 'The file may not be read: permission denied.',
  EISDIR: 'This is a folder, not a file.',
};

export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return SYSTEM_CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? error.message;
}

export function largerThan(limitBytes: number): string {
  const size = limitBytes >= 2 ** 30 ? `${limitBytes / 2 ** 30} GiB` : `${limitBytes / 2 ** 20} MiB`;
  return `larger than the limit of ${size}`;
}

export function pastLimit(what: string, limitBytes: number): Refusal {
  return new Refusal(`${what} is ${largerThan(limitBytes)}.`);
}
