import { useState } from 'react';
import { isOfKind, messageOf } from '../../src-main/model/errors.ts';

interface Asked {
  /** What the operation wants to know about the present input. Sending again answers yes. */
  question: string | undefined;
  /** Gives `false` if the operation asks, which keeps a dialog open. */
  send(call: (yes: boolean) => Promise<unknown>): Promise<boolean>;
}

/** For an operation that may ask "are you sure?". An answer holds only for the `input` that was asked about. */
export function useQuestion(input: string): Asked {
  const [asked, setAsked] = useState<{ input: string; question: string }>();
  const question = asked?.input === input ? asked.question : undefined;
  async function send(call: (yes: boolean) => Promise<unknown>): Promise<boolean> {
    try {
      await call(question !== undefined);
      return true;
    } catch (error) {
      if (!isOfKind(error, 'question')) throw error;
      setAsked({ input, question: messageOf(error) });
      return false;
    }
  }
  return { question, send };
}
