import type { HostMessage, WebviewMessage } from '../../protocol/messages';

/** The page's only way out. */
export interface Host {
  post(message: WebviewMessage): void;
  listen(listener: (message: HostMessage) => void): void;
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
    listen: (listener) =>
      window.addEventListener('message', (event: MessageEvent<HostMessage>) => listener(event.data)),
    restore: () => api.getState(),
    save: (state) => api.setState(state),
  };
}
