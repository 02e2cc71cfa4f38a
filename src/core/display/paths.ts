// Paths as text. Traces come from any system, so nothing here depends on the one that reads them.

const DRIVE = /^[a-z]:[\\/]/i;

/** A path's last name, and the folder before it. Traces come from any system. */
export function splitPath(path: string): { folder: string; name: string } {
  const trimmed = path.slice(0, -1);
  const start = Math.max(trimmed.lastIndexOf('/'), trimmed.lastIndexOf('\\')) + 1;
  return { folder: path.slice(0, start > 1 ? start - 1 : start), name: path.slice(start) };
}

/** Windows takes a drive in either case, and either slash. VS Code writes `c:\a`. Other systems' paths stay. */
export function asEditorPath(path: string): string {
  return DRIVE.test(path) ? path.charAt(0).toLowerCase() + path.slice(1).replaceAll('/', '\\') : path;
}

/** The same as a shell writes it: `C:\a`. */
export function asShellPath(path: string): string {
  return DRIVE.test(path) ? path.charAt(0).toUpperCase() + asEditorPath(path).slice(1) : path;
}
