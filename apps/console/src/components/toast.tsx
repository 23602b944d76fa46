import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useSyncExternalStore } from "react";

interface Toast {
  message: string;
  isError: boolean;
}

const SHOWN_MS = 4000;
const listeners = new Set<() => void>();
let shown: Toast | undefined;

function show(next: Toast | undefined): void {
  shown = next;
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function toast(message: string): void {
  const next = { message, isError: false };
  show(next);
  setTimeout(() => shown === next && show(undefined), SHOWN_MS);
}

/** It stays until it is dismissed or replaced. */
export function toastError(error: unknown): void {
  show({ message: error instanceof Error ? error.message : String(error), isError: true });
}

export function Toasts() {
  const current = useSyncExternalStore(subscribe, () => shown);
  // Only a popover, shown anew for each message, lies above an open dialog.
  function raise(element: HTMLElement | null) {
    element?.showPopover();
    return () => element?.hidePopover();
  }
  return (
    <div role="status">
      {current && (
        <div className="toast" popover="manual" ref={raise}>
          {current.isError ? <CircleAlert className="bad" /> : <CircleCheck className="good" />}
          <span>{current.message}</span>
          <button
            type="button"
            className="button quiet icon-only"
            aria-label="Dismiss"
            onClick={() => show(undefined)}
          >
            <X />
          </button>
        </div>
      )}
    </div>
  );
}
