import type { Channel } from '../../protocol/rpc';

/** The page's only way out. */
export interface Host extends Channel {
  /** What `save` was last given, before the page was reloaded. */
  restore(): unknown;
  save(state: unknown): void;
}

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export function acquireHost(): Host {
  const api = acquireVsCodeApi();
  return {
    post: (message) => api.postMessage(message),
    listen: (receive) => window.addEventListener('message', (event) => receive(event.data)),
    restore: () => api.getState(),
    save: (state) => api.setState(state),
  };
}
