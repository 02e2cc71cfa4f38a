import { useEffect, useEffectEvent } from 'react';

/** Acts on a key wherever on the page it is pressed. */
export function usePageKey(isKey: (event: KeyboardEvent) => boolean, act: (event: KeyboardEvent) => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!isKey(event)) return;
    event.preventDefault();
    // VS Code would run its own binding too, late enough to select what has been typed by then.
    event.stopPropagation();
    act(event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}

/** Ctrl+F, or Cmd+F. */
export function isFindKey({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): boolean {
  return key.toLowerCase() === 'f' && ctrlKey !== metaKey && !shiftKey && !altKey;
}
