// The README as the Marketplace and VS Code show it. There, a relative address leads nowhere.

export interface BaseUrls {
  baseContentUrl: string;
  baseImagesUrl: string;
}

/** Null for a remote whose web pages are not known. A user name or token in it is left out. */
export function baseUrlsOf(remote: string): BaseUrls | null {
  const [, host, project] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?(github\.com|gitlab\.com)[:/](.+?)(?:\.git)?\/?$/.exec(remote) ?? [];
  if (!host) return null;
  const base = `https://${host}/${project}${host === 'gitlab.com' ? '/-' : ''}`;
  return { baseContentUrl: `${base}/blob/HEAD`, baseImagesUrl: `${base}/raw/HEAD` };
}

/** For a checkout with no such remote: pictures go, with the manual's contents, and links keep their words. */
export function withoutRelativeLinks(readme: string): string {
  return readme
    .replace(/^(?:!\[.*\]\((?!https:).*\)|The pictures .*)\n+/gm, '')
    .replace(/^## Manual\n[^]*?(?=^## )/m, 'The manual is in the `docs` folder of the source.\n\n')
    .replace(/\[([^[\]]*)\]\((?!https:|#)[^)]*\)/g, '$1');
}
