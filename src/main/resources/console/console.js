// Small behaviours that templates ask for with data- attributes. Listeners are on the document, so that they also serve
// what htmx adds later.

const onClick = (selector, handle) =>
  document.addEventListener('click', (event) => {
    const element = event.target.closest(selector);
    if (element) handle(element);
  });

for (const button of document.querySelectorAll('[data-reveal]')) {
  const input = document.getElementById(button.dataset.reveal);
  const reveal = (isShown) => {
    input.type = isShown ? 'text' : 'password';
    button.textContent = isShown ? 'Hide' : 'Show';
  };
  button.hidden = false;
  button.addEventListener('click', () => reveal(input.type === 'password'));
  // A browser remembers what is submitted in a text field, and offers it later.
  input.form.addEventListener('submit', () => reveal(false));
}

onClick('[data-copy]', async (button) => {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  // Browsers offer the clipboard only over HTTPS and on localhost. Elsewhere the text is at least selected.
  button.textContent = await navigator.clipboard?.writeText(text.textContent).then(() => 'Copied', () => null) ?? 'Selected';
});

onClick('[data-switch-theme]', () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
  document.cookie = `merlon_theme=${root.dataset.theme}; path=/app; max-age=31536000; samesite=lax`;
});

onClick('[data-expands]', (button) => (button.ariaExpanded = String(button.ariaExpanded !== 'true')));
onClick('[data-print]', () => print());
onClick('[data-dismiss]', (button) => button.closest('.toast').remove());
onClick('[data-close]', (button) => button.closest('dialog').close());

// A notice from the previous page has nothing to act on, so it goes by itself.
for (const notice of document.querySelectorAll('.toast')) setTimeout(() => notice.remove(), 8000);

document.addEventListener('htmx:afterSettle', ({ target }) => {
  if (target.matches('dialog:not([open])')) {
    target.showModal();
    (target.querySelector('[autofocus]') ?? target.querySelector('input:not([type=hidden]), select, textarea'))?.focus();
  }
});

document.addEventListener('change', ({ target }) => {
  if (target.matches('.filter-bar :is(select, [type=checkbox], [type=date], [type=month])')) target.form.requestSubmit();
});

// A key presses the button, or enters the field, that names it in data-key.
document.addEventListener('keydown', (event) => {
  const isTyping = event.target.matches('input:not([type=checkbox], [type=radio]), select, textarea');
  if (isTyping && event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    event.target.form?.requestSubmit();
  }
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
  const element = [...document.querySelectorAll('[data-key]')].find((each) => each.dataset.key === event.key && each.checkVisibility());
  if (element) {
    event.preventDefault();
    element.matches('input, textarea') ? element.focus() : element.click();
  }
});
