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

onClick('[data-show]', (button) => document.getElementById(button.dataset.show).showModal());

// A menu closes at a click on anything but its own button or search box, and at Escape.
document.addEventListener('click', ({ target }) => {
  const menu = document.querySelector('.menu[open]');
  if (menu && !(menu.contains(target) && target.closest('summary, input'))) menu.open = false;
  const opening = target.closest('.menu > summary')?.parentElement;
  opening?.classList.toggle('opens-right', opening.getBoundingClientRect().right < innerWidth / 2);
});

document.addEventListener('keydown', ({ key }) => {
  const menu = document.querySelector('.menu[open]');
  if (menu && key === 'Escape') {
    menu.open = false;
    menu.querySelector('summary').focus();
  }
});

document.addEventListener('input', ({ target }) => {
  if (!target.matches('[data-narrows-menu]')) return;
  for (const item of target.parentElement.querySelectorAll('a')) {
    item.hidden = !item.textContent.toLowerCase().includes(target.value.toLowerCase());
  }
});

// A notice from the previous page has nothing to act on, so it goes by itself.
for (const notice of document.querySelectorAll('.toast')) setTimeout(() => notice.remove(), 8000);

// Something was created in the drawer, so the list behind it is out of date. The reload also takes the secret off the page.
document.addEventListener('close', ({ target }) => target.querySelector('.shown-once') && location.reload(), true);

document.addEventListener('change', ({ target }) => {
  if (target.matches('.filter-bar :is(select, [type=checkbox], [type=date], [type=month])')) target.form.requestSubmit();
});
