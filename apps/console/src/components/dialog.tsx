import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, useState, type ComponentProps } from "react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Form, type FormProps } from "./form.tsx";

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose(): void;
  children?: ReactNode;
}

/** It is open while it is rendered. The browser keeps the focus inside, and gives it back. */
export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // A second press of Enter must not confirm what cannot be taken back.
    dialog
      ?.querySelector<HTMLElement>("input, textarea, select, [type=submit]:not(.danger)")
      ?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      className={wide ? "wide" : undefined}
      aria-labelledby={id}
      onCancel={(event) => event.target === event.currentTarget && onClose()}
    >
      <div className="dialog-head">
        <h2 id={id}>{title}</h2>
        <Button variant="quiet" icon={X} label="Close" onClick={onClose} />
      </div>
      <div className="dialog-body stack">{children}</div>
    </dialog>
  );
}

/** A form in a dialog, which closes when `onSubmit` succeeds. */
export function FormDialog({ title, wide, onClose, onSubmit, ...form }: DialogProps & FormProps) {
  async function submit() {
    await onSubmit();
    onClose();
  }
  return (
    <Dialog {...{ title, wide, onClose }}>
      <Form {...form} onSubmit={submit} onCancel={onClose} />
    </Dialog>
  );
}

interface DialogButtonProps extends Omit<ComponentProps<typeof Button>, "onClick"> {
  dialog(close: () => void): ReactNode;
}

export function DialogButton({ dialog, ...button }: DialogButtonProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}

interface ConfirmProps extends Pick<FormProps, "danger" | "onSubmit" | "children"> {
  /** The words on both buttons. */
  verb: string;
  title: string;
}

export function ConfirmButton({ verb, ...form }: ConfirmProps) {
  return (
    <DialogButton dialog={(close) => <FormDialog {...form} submit={verb} onClose={close} />}>
      {verb}
    </DialogButton>
  );
}
