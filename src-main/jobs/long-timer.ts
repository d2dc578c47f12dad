const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `setTimeout` for any length: Node's own fires at once beyond 24.8 days. Returns a way to cancel. */
export function afterDelay(ms: number, then: () => void): () => void {
  let timer: NodeJS.Timeout;
  const arm = (left: number): void => {
    timer =
      left > LONGEST_TIMER_MS
        ? setTimeout(arm, LONGEST_TIMER_MS, left - LONGEST_TIMER_MS)
        : setTimeout(then, left);
  };
  arm(ms);
  return () => clearTimeout(timer);
}
