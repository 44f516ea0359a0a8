// Keeps the keyboard in the draft, where a space or Enter presses none of our buttons.

/** For a button's `onMouseDown`, as DSH's Send has it. @param {import('react').MouseEvent} event */
export function keepCaret(event) {
  event.preventDefault();
}

/** For a button that is about to go, and would take the keyboard's place with it. @param {Element} button */
export function handFocusToDraft(button) {
  if (button !== document.activeElement) return;
  const draft = button.closest('[data-conversation-session]')?.querySelector('[data-composer-card] [contenteditable]');
  if (draft instanceof HTMLElement) draft.focus();
}
