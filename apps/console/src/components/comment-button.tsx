import { useState, type ReactNode } from "react";
import { DialogButton, FormDialog } from "./dialog.tsx";
import { TextArea } from "./fields.tsx";

interface Decision {
  verb: string;
  /** A yes. Any other decision is shown as a no. */
  primary?: boolean;
  title: string;
  needsComment?: boolean;
  onDecide(comment: string | undefined): unknown;
  children?: ReactNode;
}

function CommentForm({
  verb,
  primary,
  title,
  needsComment,
  onDecide,
  onClose,
  children,
}: Decision & { onClose(): void }) {
  const [comment, setComment] = useState("");
  return (
    <FormDialog
      title={title}
      submit={verb}
      danger={!primary}
      onSubmit={() => onDecide(comment.trim() || undefined)}
      onClose={onClose}
    >
      {children && <p>{children}</p>}
      <TextArea label="Comment" required={needsComment} value={comment} onChange={setComment} />
    </FormDialog>
  );
}

/** A decision that a lead can give a reason for. */
export function CommentButton(decision: Decision) {
  return (
    <DialogButton
      variant={decision.primary ? "primary" : "plain"}
      dialog={(close) => <CommentForm {...decision} onClose={close} />}
    >
      {decision.verb}
    </DialogButton>
  );
}
