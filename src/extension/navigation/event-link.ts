// The text of a link to an event.

export interface EventAddress {
  /** The trace, relative to the workspace if it is in it. */
  path: string;
  /** A sub-agent's file, from the trace's folder. */
  in?: string;
  trace?: string;
  line: number;
  column?: number;
}

/** VS Code decodes a query before the extension sees it, so what would then split it is encoded twice. */
function encoded(value: string): string {
  return encodeURIComponent(value.toWellFormed().replace(/[%&+#]/g, encodeURIComponent)).replaceAll('%2F', '/');
}

export function linkTo(address: EventAddress, scheme: string, extensionId: string): string {
  const pairs = Object.entries(address).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${encoded(String(value))}`,
  );
  return `${scheme}://${extensionId}/event?${pairs.join('&')}`;
}

/** `query` is as `Uri` gives it. */
export function addressIn(query: string): EventAddress {
  const values = new URLSearchParams(query);
  const text = (key: string): string | undefined => values.get(key) || undefined;
  const number = (key: string): number | undefined =>
    /^[1-9]\d{0,14}$/.test(text(key) ?? '') ? Number(text(key)) : undefined;
  const [path, line] = [text('path'), number('line')];
  if (!path || !line) throw new Error('This is no link to an event: it lacks a path or a line.');
  return { path, in: text('in'), trace: text('trace'), line, column: number('column') };
}
