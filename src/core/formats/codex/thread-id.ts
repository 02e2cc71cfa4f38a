const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export function isThreadId(value: unknown): value is string {
  return typeof value === 'string' && UUID.test(value);
}

/** Threads and turns have version 7 UUIDs, which open with the moment they were made. */
export function createdAt(id: unknown): number | null {
  return isThreadId(id) && id[14] === '7' ? parseInt(id.slice(0, 8) + id.slice(9, 13), 16) : null;
}
