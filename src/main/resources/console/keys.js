// Keys on every page, and the drawer, which takes the keyboard when it opens.

const drawer = document.getElementById('drawer');

/** What is typed between a key that asks for a form and that form's arrival. It must not run as commands. Null at other times. */
let typedAhead = null;

document.addEventListener('merlon:awaiting-form', () => (typedAhead ??= ''));
document.addEventListener('merlon:no-form', () => (typedAhead = null));
document.addEventListener('htmx:beforeRequest', ({ detail }) => detail.target === drawer && (typedAhead ??= ''));
document.addEventListener('htmx:afterRequest', ({ detail }) => detail.target === drawer && (typedAhead = null));

window.addEventListener('keydown', (event) => {
  if (typedAhead === null || event.ctrlKey || event.metaKey) return;
  if (event.key === 'Escape') {
    typedAhead = null;
  } else if (event.key === 'Backspace') {
    typedAhead = typedAhead.slice(0, -1);
  } else if (event.key.length === 1) {
    typedAhead += event.key;
  } else if (event.key !== 'Enter') {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}, true);

drawer.addEventListener('htmx:afterSettle', ({ target }) => {
  if (target !== drawer) return;
  if (!drawer.open) drawer.showModal();
  const first = drawer.querySelector('[autofocus]') ?? drawer.querySelector('input:not([type=hidden]), select, textarea');
  first?.focus();
  if (typedAhead && first?.matches('textarea, [list]')) {
    first.value = typedAhead;
  } else {
    first?.select?.();
  }
  typedAhead = null;
});

// A key presses the button, or enters the field, that names it in data-key.
document.addEventListener('keydown', (event) => {
  const isTyping = event.target.matches('input:not([type=checkbox], [type=radio]), select, textarea');
  // In the short forms of triage, Enter sends even from a text area or a select.
  const sends = event.ctrlKey || event.metaKey || (event.target.closest('.action-form') && !event.shiftKey);
  if (isTyping && event.key === 'Enter' && sends && !event.isComposing) {
    event.preventDefault();
    event.target.form?.requestSubmit();
  }
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
  const element = [...document.querySelectorAll('[data-key]')].findLast((each) => each.dataset.key === event.key);
  if (element) {
    event.preventDefault();
    if (element.matches('input')) {
      element.focus();
      element.setSelectionRange(element.value.length, element.value.length);
    } else {
      element.click();
    }
  }
});
