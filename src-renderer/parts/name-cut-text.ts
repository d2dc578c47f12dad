/** Gives text that is cut short a tooltip with the whole of it, unless it has one of its own. */
export function nameCutText({ target }: MouseEvent): void {
  const text = target instanceof Element ? target.closest<HTMLElement>('.truncate') : null;
  if (!text || (text.closest('[title]') && !('cut' in text.dataset))) return;
  text.dataset.cut = '';
  // Rows are reused and columns resized, so this is settled on every visit.
  if (text.scrollWidth > text.clientWidth) text.title = text.textContent ?? '';
  else text.removeAttribute('title');
}
