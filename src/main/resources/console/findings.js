// Triage by keyboard on the findings screen: the current row, its pane, the selection, and actions on them.

const pane = document.getElementById('pane');
const drawer = document.getElementById('drawer');
const byId = (id) => document.getElementById(id);
const rows = () => [...document.querySelectorAll('#rows > li')];
const currentRow = () => document.querySelector('#rows > .current');
const selectedRows = () => rows().filter((row) => row.querySelector(':checked'));
const hasRoomForPane = () => matchMedia('(min-width: 64.01rem)').matches;

/** Whether the selection is all that match the filter, and not only the rows that are shown. */
let isAllSelected = false;
/** Keys wait for this, so that one typed while the list is being reloaded acts on the right row. */
let listIsReady = Promise.resolve();
/** The last reason for each type of allowlist. The next form offers it, since like findings come in runs. */
const lastReasons = new Map();

// The current row

function rememberInUrl(id) {
  const url = new URL(location.href);
  id ? url.searchParams.set('finding', id) : url.searchParams.delete('finding');
  history.replaceState(null, '', url);
}

function loadPane(link) {
  const url = new URL(link, location.href);
  url.pathname += '/pane';
  pane.hidden = false;
  pane.ariaBusy = 'true';
  htmx.ajax('GET', url.pathname + url.search, { source: pane, target: pane, swap: 'innerHTML scroll:top' }).catch(() => {});
}

function closePane() {
  pane.hidden = true;
  pane.replaceChildren();
  rememberInUrl(null);
  currentRow()?.querySelector('a').focus();
}

function moveTo(row) {
  if (!row) return;
  currentRow()?.classList.remove('current');
  row.classList.add('current');
  // A reload may end while the user is already typing a filter.
  if (!document.activeElement.matches('[type=search]')) row.querySelector('a').focus({ preventScroll: true });
  if (hasRoomForPane()) {
    loadPane(row.querySelector('a').href);
    rememberInUrl(row.dataset.id);
  }
  row.scrollIntoView({ block: 'nearest' });
  if (rows().length - rows().indexOf(row) <= 5) document.querySelector('#rows-more button')?.click();
}

function step(distance) {
  moveTo(currentRow() ? rows()[rows().indexOf(currentRow()) + distance] : rows()[0]);
}

// Tab moves the current row too.
document.addEventListener('focusin', ({ target }) => target.matches('#rows > li:not(.current) a:focus-visible') && moveTo(target.closest('li')));

pane.addEventListener('htmx:afterSwap', () => (pane.ariaBusy = null));
// Otherwise the previous finding would pass for the current one.
for (const failure of ['htmx:responseError', 'htmx:sendError']) {
  pane.addEventListener(failure, ({ target }) => target === pane && closePane());
}

// The selection

function showSelection() {
  if (!byId('selection')) return;
  const total = Number(byId('results').dataset.count);
  const ticked = selectedRows().length;
  const count = isAllSelected ? total : ticked;
  byId('selection').hidden = count === 0;
  byId('selected-count').textContent = `${isAllSelected ? 'All ' : ''}${count.toLocaleString('en')} selected`;
  byId('select-all').hidden = count === total;
  byId('select-shown').checked = ticked > 0 && ticked === rows().length;
  byId('select-shown').indeterminate = ticked > 0 && ticked < rows().length;
}

function selectShown(isTicked, isAll = false) {
  document.querySelectorAll('#rows input').forEach((box) => (box.checked = isTicked));
  isAllSelected = isAll;
  showSelection();
}

document.addEventListener('change', ({ target }) => {
  if (target.id === 'select-shown') {
    selectShown(target.checked);
  } else if (target.closest('#rows')) {
    isAllSelected = false;
    showSelection();
  }
});

document.addEventListener('htmx:afterSettle', () => (isAllSelected ? selectShown(true, true) : showSelection()));

// Actions

async function openAction(button) {
  const shown = currentRow() ?? pane.querySelector('[data-id]');
  const chosen = selectedRows().length > 0 ? selectedRows() : [shown].filter(Boolean);
  if (!button || chosen.length === 0) {
    document.dispatchEvent(new Event('merlon:no-form'));
    return;
  }
  const { all, refs } = byId('results').dataset;
  const selection = isAllSelected ? `all=true&${all}` : [refs, ...chosen.map((row) => `findingId=${row.dataset.id}`)].join('&');
  const values = new FormData();
  new URLSearchParams(`${button.dataset.action}&${selection}`).forEach((value, name) => values.append(name, value));
  await htmx.ajax('POST', '/app/findings/actions/new', { source: button, target: drawer, values }).catch(() => {});
  const reason = drawer.querySelector('[name=allowlistReason]');
  if (reason?.value === '') {
    reason.value = lastReasons.get(reason.form.elements.allowlistType.value) ?? '';
    reason.select();
  }
}

// An action uses up the selection.
byId('toasts').addEventListener('htmx:afterSwap', ({ detail }) => detail.target.id === 'toasts' && selectShown(false));

drawer.addEventListener('submit', ({ target: { elements } }) => {
  if (elements.allowlistReason) lastReasons.set(elements.allowlistType.value, elements.allowlistReason.value);
});

/** Loads the list again after an action. If the current finding has left it, the next one takes its place. */
async function reload() {
  const ids = rows().map((row) => row.dataset.id);
  const position = rows().indexOf(currentRow());
  const url = new URL(location.href);
  url.searchParams.set('limit', Math.min(1000, Math.max(50, ids.length)));
  const ticked = selectedRows().map((row) => row.dataset.id);
  await htmx.ajax('GET', url.pathname + url.search, { target: '#results', select: '#results', swap: 'outerHTML' }).catch(() => {});
  rows().filter((row) => ticked.includes(row.dataset.id)).forEach((row) => (row.querySelector('input').checked = true));
  showSelection();
  if (position < 0) {
    if (!pane.hidden) loadPane(pane.querySelector('.pane-title a').href);
    return;
  }
  const next = ids.slice(position).map((id) => rows().find((row) => row.dataset.id === id)).find(Boolean) ?? rows().at(-1);
  next ? moveTo(next) : closePane();
}

document.addEventListener('merlon:changed', (event) => {
  event.preventDefault();
  listIsReady = listIsReady.then(reload);
});

// Keys and clicks

const keys = {
  j: () => step(1),
  k: () => step(-1),
  x: () => currentRow()?.querySelector('input')?.click(),
  X: () => selectShown(true, true),
  o: () => currentRow() && location.assign(currentRow().querySelector('a').href),
  Escape: () => (selectedRows().length > 0 ? selectShown(false) : closePane()),
};

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
  if (event.target.matches('input:not([type=checkbox]), select, textarea') || document.querySelector('.menu[open]')) return;
  const key = (event.target.closest('#rows') && { ArrowDown: 'j', ArrowUp: 'k' }[event.key]) || event.key;
  const actionButton = () => [...document.querySelectorAll('[data-action-key]')].find((button) => button.dataset.actionKey === key);
  if (Object.hasOwn(keys, key)) {
    event.preventDefault();
    listIsReady.then(keys[key]);
  } else if (actionButton()) {
    event.preventDefault();
    document.dispatchEvent(new Event('merlon:awaiting-form'));
    listIsReady.then(() => openAction(actionButton()));
  }
}, true);

document.addEventListener('click', (event) => {
  const { target } = event;
  if (target.closest('#rows a') && hasRoomForPane() && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    moveTo(target.closest('li'));
  } else if (target.closest('[data-action]')) {
    openAction(target.closest('[data-action]'));
  } else if (target.closest('[data-close-pane]')) {
    closePane();
  } else if (target.id === 'select-all') {
    selectShown(true, true);
  }
});

// The URL names the finding that was open, as after Back. It may be further down than the rows that are shown.
const wanted = new URLSearchParams(location.search).get('finding');
if (/^[\da-f-]{36}$/.test(wanted) && hasRoomForPane()) {
  const row = rows().find((each) => each.dataset.id === wanted);
  row ? moveTo(row) : loadPane(`/app/findings/${wanted}`);
}
